import { accessSync, constants, mkdirSync, readlinkSync, realpathSync, statSync, writeFileSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { inputs } from "./read-input.ts";
import { UserError } from "./user-error.ts";

export const DEFAULT_WAVS = { capture: "out/capture.wav", reference: "out/reference.wav" };

function writing<Result>(file: string, action: () => Result): Result {
  try {
    return action();
  } catch (error) {
    throw new UserError(`cannot write ${file}: ${(error as Error).message}`);
  }
}

/** The same under any link, and in any case of its letters where the file system ignores that. */
function identityOf(file: string): string | undefined {
  try {
    const { dev, ino } = statSync(file, { bigint: true });
    return `${dev} ${ino}`;
  } catch {
    return undefined;
  }
}

/** Of a file that is not there yet. A link to nothing makes the file that it names. */
function placeOf(file: string): string {
  const folder = realpathSync.native(dirname(file));
  try {
    return placeOf(resolve(folder, readlinkSync(file)));
  } catch {
    return join(folder, basename(file));
  }
}

/** Returns its identity. Its folder is made first, since a path may lead through that and back to an input. */
function checkOutput(file: string, what: string): string {
  writing(file, () => mkdirSync(dirname(file), { recursive: true }));
  const identity = identityOf(file);
  if (identity && [...inputs].some((input) => identityOf(input) === identity))
    throw new UserError(`${what} would overwrite ${file}, which is an input.`);
  return writing(file, () => {
    const existing = statSync(file, { throwIfNoEntry: false });
    if (existing?.isDirectory()) throw new Error("it is a folder.");
    accessSync(existing ? file : dirname(file), constants.W_OK);
    return identity ?? placeOf(file);
  });
}

/**
 * Fails now, and not after minutes of work, so call it once the inputs are read. `outputs` are by their options.
 * Each must be writable, and be neither an input nor another output.
 */
export function checkOutputs(outputs: Record<string, string | undefined>): void {
  const options = new Map<string, string>();
  for (const [option, file] of Object.entries(outputs)) {
    if (file === undefined) continue;
    const identity = checkOutput(file, option);
    if (options.has(identity)) throw new UserError(`${options.get(identity)} and ${option} both name ${file}.`);
    options.set(identity, option);
  }
}

/** It refuses to replace an input. */
export function writeOutput(file: string, content: string | Uint8Array): void {
  checkOutput(file, "the output");
  writing(file, () => writeFileSync(file, content));
}
