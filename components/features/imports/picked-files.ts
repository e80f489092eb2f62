type Listing = [path: string, file: File][];

/** The files or the folder that somebody chose or dropped. */
export interface Picked {
  name: string;
  isFolder: boolean;
  /** A dropped folder takes a while to go through. */
  list(): Promise<Listing>;
}

const isFolderEntry = (entry: FileSystemEntry | null): entry is FileSystemDirectoryEntry => Boolean(entry?.isDirectory);

async function filesUnder(entry: FileSystemEntry): Promise<Listing> {
  if (!isFolderEntry(entry)) {
    const file = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
    return [[entry.fullPath.slice(1), file]];
  }
  const reader = entry.createReader();
  const found: Listing[] = [];
  // Each call gives only the next hundred or so.
  for (;;) {
    const entries = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (entries.length === 0) return found.flat();
    found.push(...(await Promise.all(entries.map(filesUnder))));
  }
}

const withinFolder = (files: Listing): Listing => files.map(([path, file]) => [path.replace(/^[^/]*\//, ""), file]);

export function pickChosen(chosen: FileList | null): Picked | undefined {
  const files = [...(chosen ?? [])].map((file): Listing[number] => [file.webkitRelativePath || file.name, file]);
  if (!files[0]) return undefined;
  const folder = files[0][1].webkitRelativePath.split("/")[0];
  const name = folder || (files.length > 1 ? `${files.length} files` : files[0][0]);
  return { name, isFolder: Boolean(folder) || files.length > 1, list: async () => withinFolder(files) };
}

export function pickDropped({ items, files }: DataTransfer): Picked | undefined {
  const entries = [...items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  if (!entries.some(isFolderEntry)) return pickChosen(files);
  const isAlone = entries.length === 1;
  async function list(): Promise<Listing> {
    const found = (await Promise.all(entries.map(filesUnder))).flat();
    return isAlone ? withinFolder(found) : found;
  }
  return { name: isAlone ? entries[0]!.name : `${entries.length} items`, isFolder: true, list };
}
