import { AppError } from "@/lib/base/errors";

/** Reads a file from its start, decompressed, each time that it is called. */
export type OpenFile = () => AsyncIterable<Uint8Array>;

/** A file on a disk or in a browser. */
export interface StoredFile {
  /** From the folder that was chosen. */
  path: string;
  size: number;
  read(at: number, length: number): Promise<Uint8Array>;
}

export class CutShort extends Error {
  override message = "The file is not whole gzip: it ends early. Compress or download it again.";
}

/** Gives all that can be decompressed, and only then throws `CutShort` or `unreadable`. */
export type Gunzip = (parts: AsyncIterable<Uint8Array>) => AsyncIterable<Uint8Array>;

export interface UnpackedFile {
  path: string;
  open: OpenFile;
}

export interface Unpacked {
  files: UnpackedFile[];
  /** How far through them all the latest reading has come, from 0 to 1. */
  shareRead(): number;
}

type SizedFile = UnpackedFile & { size: number };

/** Small enough that a page stays alive between two. */
const PART_BYTES = 128 * 1024;
const ZIP_START = "PK\x03\x04";
/** Spreadsheets are zip archives too, and are refused as what they are. */
const OFFICE_ENTRIES = ["[Content_Types].xml", "mimetype"];
const MAC_METADATA = /(?:^|\/)(?:\._|\.DS_Store$)/;

export const unreadable = (message: string): AppError => new AppError(400, "unreadable_file", message);

const badZip = (error: unknown): AppError =>
  unreadable(`The zip archive cannot be read (${(error as Error).message}). Unpack it, or download it again.`);

function plainFile({ path, size, read }: StoredFile): SizedFile {
  async function* open(): AsyncGenerator<Uint8Array> {
    for (let at = 0; at < size;) {
      const part = await read(at, Math.min(PART_BYTES, size - at));
      if (part.length === 0) throw unreadable("The file was shortened while it was read. Import it again.");
      at += part.length;
      yield part;
    }
  }
  return { path, size, open };
}

async function zipEntries(archive: StoredFile): Promise<SizedFile[]> {
  const { Reader, ZipReader } = await import("@zip.js/zip.js/lib/zip-core-native.js");
  const source = Object.assign(new Reader(null), { size: archive.size, readUint8Array: archive.read });
  const entries = await new ZipReader(source, { useWebWorkers: false, checkCrc32: true }).getEntries();
  if (entries.some(({ filename }) => OFFICE_ENTRIES.includes(filename))) return [plainFile(archive)];

  return entries.flatMap((entry) => {
    if (entry.directory || MAC_METADATA.test(entry.filename)) return [];
    const write = (to: WritableStream): Promise<unknown> => entry.getData(to);
    async function* open(): AsyncGenerator<Uint8Array> {
      const { readable, writable } = new TransformStream<Uint8Array, Uint8Array>();
      const reader = readable.getReader();
      // A failure before the first byte, such as for want of a password, leaves the stream open.
      const writing = write(writable);
      writing.catch((error) => reader.cancel(error).catch(() => undefined));
      try {
        for (let part = await reader.read(); !part.done; part = await reader.read()) yield part.value;
        await writing;
      } catch (error) {
        throw badZip(error);
      } finally {
        reader.cancel().catch(() => undefined);
      }
    }
    return [{ path: `${archive.path}/${entry.filename}`, size: entry.uncompressedSize, open }];
  });
}

/** In a folder only the name makes a file an archive, so that no other is opened. */
async function filesIn(file: StoredFile, isInFolder: boolean): Promise<SizedFile[]> {
  const isZip = isInFolder ? /\.zip$/i.test(file.path) : String.fromCharCode(...(await file.read(0, 4))) === ZIP_START;
  if (!isZip) return [plainFile(file)];
  // The fault shows when the file is read, where it costs a folder no other file.
  return zipEntries(file).catch((error) => [plainFile({ ...file, read: () => Promise.reject(badZip(error)) })]);
}

async function* decompressed(parts: AsyncGenerator<Uint8Array>, gunzip: Gunzip): AsyncGenerator<Uint8Array> {
  const first = await parts.next();
  if (first.done) return;
  async function* all(): AsyncGenerator<Uint8Array> {
    yield first.value;
    yield* parts;
  }
  yield* first.value[0] === 0x1f && first.value[1] === 0x8b ? gunzip(all()) : all();
}

/** Opens zip archives and gzip. The files come in the order of their paths, which for logs is often that of time. */
export async function unpack(stored: StoredFile[], isFolder: boolean, gunzip: Gunzip): Promise<Unpacked> {
  const found: SizedFile[][] = [];
  for (const file of stored) found.push(await filesIn(file, isFolder));
  let [total, taken] = [0, 0];
  const files = found
    .flat()
    .sort((a, b) => (a.path < b.path ? -1 : 1))
    .map(({ path, size, open }) => {
      const start = total;
      total += size;
      async function* counted(): AsyncGenerator<Uint8Array> {
        let at = start;
        for await (const part of open()) {
          taken = at += part.length;
          yield part;
        }
      }
      return { path, open: () => decompressed(counted(), gunzip) };
    });
  return { files, shareRead: () => (total ? taken / total : 1) };
}
