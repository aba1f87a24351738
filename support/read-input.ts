import { readFileSync, statSync } from "node:fs";
import { UserError } from "./user-error.ts";

const MAX_MEGABYTES = 512;
const REASONS: Record<string, string> = {
  ENOENT: "there is no such file",
  EISDIR: "it is a folder",
  EACCES: "permission is denied",
};

const noted = new Set<string>();

/** Every file that this run has read so far. No output may replace one. */
export const inputs: ReadonlySet<string> = noted;

/** For a file that another library or program reads, or that belongs to one that is read. */
export function noteInput(file: string): void {
  noted.add(file);
}

export function readInput(file: string, maxMegabytes = MAX_MEGABYTES): Buffer {
  noteInput(file);
  try {
    if (statSync(file).size > maxMegabytes * 2 ** 20) throw new Error(`it is over the limit of ${maxMegabytes} MB`);
    return readFileSync(file);
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    throw new UserError(`cannot read ${file}: ${REASONS[code ?? ""] ?? message}.`);
  }
}

/** UTF-8, or the UTF-16 that Windows tools write. The decoder drops a byte order mark. */
export function readInputText(file: string, maxMegabytes?: number): string {
  const bytes = readInput(file, maxMegabytes);
  return new TextDecoder(bytes[0] === 0xff && bytes[1] === 0xfe ? "utf-16le" : "utf-8").decode(bytes);
}
