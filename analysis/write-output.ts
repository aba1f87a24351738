import { accessSync, constants, mkdirSync, statSync, writeFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { UserError } from "../tools/user-error.ts";

function writing(file: string, action: () => void): void {
  try {
    mkdirSync(dirname(file), { recursive: true });
    action();
  } catch (error) {
    throw new UserError(`cannot write ${file}: ${(error as Error).message}`);
  }
}

/** Fails now, and not after minutes of work. */
export function checkWritable(file: string): void {
  writing(file, () => {
    const existing = statSync(file, { throwIfNoEntry: false });
    if (existing?.isDirectory()) throw new Error("it is a folder.");
    accessSync(existing ? file : dirname(file), constants.W_OK);
  });
}

/** The same under any link, and in any case of its letters where the file system ignores that. */
function identityOf(file: string): string {
  try {
    const { dev, ino } = statSync(file, { bigint: true });
    return `${dev} ${ino}`;
  } catch {
    return resolve(file);
  }
}

/** `outputs` are by their options. Each must be writable, and be neither an input nor another output. */
export function checkOutputs(outputs: Record<string, string | undefined>, inputs: (string | undefined)[]): void {
  const read = inputs.filter((file) => file !== undefined).map(identityOf);
  const options = new Map<string, string>();
  for (const [option, file] of Object.entries(outputs)) {
    if (file === undefined) continue;
    const identity = identityOf(file);
    if (read.includes(identity)) throw new UserError(`${option} would overwrite ${file}, which is an input.`);
    if (options.has(identity)) throw new UserError(`${options.get(identity)} and ${option} both name ${file}.`);
    options.set(identity, option);
    checkWritable(file);
  }
}

export function writeOutput(file: string, content: string | Uint8Array): void {
  writing(file, () => writeFileSync(file, content));
}
