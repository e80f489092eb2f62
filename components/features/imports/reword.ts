/** Messages name a URL parameter, which here is a control. */
export function reword(message: string): string {
  return message
    .replace(/Say which with decimal=.*/, "Choose a decimal mark.")
    .replace(/Say which with date_order=.*/, "Choose a date order.")
    .replace(
      /name its encoding, as in .*/,
      "choose its encoding: often windows-1252 from Excel’s CSV, and utf-16le from its Unicode Text or PowerShell.",
    )
    .replace("use replace=.", "tick “Replace earlier imports of these attempts”.")
    .replace("a metadata.file of", "a file label of")
    .replace(/^map=/, "The mapping ")
    .replace("rename a column with map=YourColumn:field", "choose a field for a column");
}
