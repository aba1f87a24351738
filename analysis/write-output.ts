import { accessSync, constants, mkdirSync, statSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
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

export function writeOutput(file: string, content: string | Uint8Array): void {
  writing(file, () => writeFileSync(file, content));
}
