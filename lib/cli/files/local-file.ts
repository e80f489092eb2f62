import { randomUUID } from "node:crypto";
import fs from "node:fs";
import { type FileHandle, open, unlink, writeFile } from "node:fs/promises";
import os from "node:os";
import path from "node:path";
import type { Readable } from "node:stream";
import { finished } from "node:stream/promises";
import { createGunzip } from "node:zlib";
import { isAppError } from "@/lib/base/errors";
import { SetupError } from "@/lib/base/setup-error";
import {
  CutShort,
  type OpenFile,
  type StoredFile,
  unpack,
  type Unpacked,
  unreadable,
} from "@/lib/features/imports/file/unpack";

interface LocalFiles extends Unpacked {
  name: string;
  isFolder: boolean;
  close(): Promise<void>;
}

const FAULTS: Record<string, string> = {
  ENOENT: "there is no such file or folder",
  EACCES: "permission is denied",
  EISDIR: "it is a folder",
  ENOSPC: "the disk is full",
};

/** `npm start` moves to the package's folder, and leaves the user's in INIT_CWD. */
export function userPath(name: string): string {
  const isMoved = /^node scripts\/(start|dev)\.js/.test(process.env.npm_lifecycle_script ?? "");
  return path.resolve((isMoved && process.env.INIT_CWD) || ".", name);
}

const causeOf = ({ code = "", message }: NodeJS.ErrnoException): string => FAULTS[code] ?? message;

export function fileError(verb: "read" | "write", file: string, error: unknown): SetupError {
  return new SetupError(`Cannot ${verb} ${file}: ${causeOf(error as NodeJS.ErrnoException)}.`);
}

/** A pipe can be read only once, so it is copied to a file that has no name and goes when this process does. */
async function spool(source: Readable): Promise<FileHandle> {
  const name = path.join(os.tmpdir(), `tokenscope-${randomUUID()}`);
  const handle = await open(name, "wx+", 0o600);
  await unlink(name);
  await writeFile(handle, source);
  return handle;
}

async function openHandle(name: string): Promise<FileHandle> {
  if (name === "-") return spool(process.stdin);
  const file = userPath(name);
  try {
    return fs.statSync(file).isFile() ? await open(file) : await spool(fs.createReadStream(file));
  } catch (error) {
    throw fileError("read", file, error);
  }
}

/** Unlike a pipeline, which drops what it holds when it fails, this gives all of data that ends early. */
async function* gunzip(parts: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  const output: Uint8Array[] = [];
  const stream = createGunzip().on("data", (part: Buffer) => output.push(part));
  const ended = finished(stream).catch((error: NodeJS.ErrnoException) => error);
  try {
    for await (const part of parts) {
      await new Promise((resolve) =>
        stream.once("close", resolve).write(part, () => resolve(stream.off("close", resolve))),
      );
      yield* output.splice(0);
      if (stream.destroyed) break;
    }
    stream.end();
    const error = await ended;
    yield* output;
    if (!error) return;
    const damage = `The gzip data is damaged (${error.message}). Compress or download it again.`;
    throw Object.assign(error.code === "Z_BUF_ERROR" ? new CutShort() : unreadable(damage), { cause: error });
  } finally {
    stream.destroy();
  }
}

async function readPart(handle: FileHandle, at: number, length: number): Promise<Uint8Array> {
  const { buffer, bytesRead } = await handle.read(new Uint8Array(length), 0, length, at);
  return buffer.subarray(0, bytesRead);
}

/** No file stays open, since a folder may hold more than a process can have. */
function fileInFolder(folder: string, file: string): StoredFile {
  async function read(at: number, length: number): Promise<Uint8Array> {
    const handle = await open(file).catch((error: NodeJS.ErrnoException) => {
      throw unreadable(`The file cannot be read: ${causeOf(error)}.`);
    });
    return readPart(handle, at, length).finally(() => handle.close());
  }
  const stats = fs.statSync(file, { throwIfNoEntry: false });
  const name = path.relative(folder, file).replaceAll(path.sep, "/");
  return { path: name, size: stats?.isFile() ? stats.size : 0, read };
}

/** A link to a folder is not followed, since it may lead back. */
function pathsIn(folder: string): string[] {
  return fs.readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const file = path.join(folder, entry.name);
    return entry.isDirectory() ? pathsIn(file) : [file];
  });
}

function filesIn(folder: string): StoredFile[] {
  try {
    return pathsIn(folder).map((file) => fileInFolder(folder, file));
  } catch (error) {
    throw fileError("read", (error as NodeJS.ErrnoException).path ?? folder, error);
  }
}

/** Opens a file, a folder, or standard input for `-`. Every reading ends where a file did at first, though it may grow. */
export async function openLocalFiles(name: string): Promise<LocalFiles> {
  const file = userPath(name);
  const label = name === "-" ? "Standard input" : path.basename(file);
  if (name !== "-" && fs.existsSync(file) && fs.statSync(file).isDirectory())
    return {
      ...(await unpack(filesIn(file), true, gunzip)),
      name: label,
      isFolder: true,
      close: async () => undefined,
    };

  const handle = await openHandle(name);
  const stored = { path: label, size: (await handle.stat()).size, read: readPart.bind(null, handle) };
  return { ...(await unpack([stored], false, gunzip)), name: label, isFolder: false, close: () => handle.close() };
}

/** For a file that is of no use unless it is whole. */
export async function openLocalFile(name: string): Promise<Omit<LocalFiles, "files"> & { open: OpenFile }> {
  const { files, ...source } = await openLocalFiles(name);
  const file = !source.isFolder && files.length === 1 && files[0];
  async function* open(): AsyncGenerator<Uint8Array> {
    if (!file) throw new SetupError(`Cannot read ${userPath(name)}: it is a folder or an archive. Name one file.`);
    try {
      yield* file.open();
    } catch (error) {
      if (!(error instanceof CutShort || isAppError(error))) throw error;
      throw new SetupError(error.message, { cause: error.cause });
    }
  }
  return { ...source, open };
}
