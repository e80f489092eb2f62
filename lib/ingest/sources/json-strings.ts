const LONG_STRING = 64 * 1024;
const LEFT_OUT = "(too long, left out)";
// A string cannot hold a line end, so one that has lost its quote ends there.
const IN_STRING = /\\.|["\n]|\\?$/g;

/** Where the JSON string that opens at `quote` ends. If the text ends first, that is before any half of an escape. */
export function endOfString(text: string, quote: number): number {
  IN_STRING.lastIndex = quote + 1;
  let end = IN_STRING.exec(text)!;
  while (end[0].length === 2) end = IN_STRING.exec(text)!;
  return end.index;
}

/**
 * Takes the long strings, which are prompts and images, out of JSON or the start of it. Text may be added to the result
 * and this called again: the outcome is the same wherever the text was divided.
 */
export function withoutLongStrings(text: string): string {
  const kept: string[] = [];
  let copied = 0;
  for (let quote = text.indexOf('"'); quote !== -1;) {
    const end = endOfString(text, quote);
    if (end - quote > LONG_STRING || text.startsWith(LEFT_OUT, quote + 1)) {
      kept.push(text.slice(copied, quote + 1), LEFT_OUT);
      copied = end;
    }
    quote = text.indexOf('"', end + 1);
  }
  return kept.join("") + text.slice(copied);
}
