// Reads HDF5, the container format of a SOFA file.

import { readInput } from "../../support/read-input.ts";
import { UserError } from "../../support/user-error.ts";

export interface Variable {
  shape: number[];
  values: ArrayLike<number>;
  /** Its attributes `Type` and `Units`, in lower case. Empty where it has none. */
  type: string;
  units: string;
}

export interface Container {
  attribute(name: string): string;
  variable(name: string): Variable | undefined;
}

const SIGNATURE = Buffer.from("\x89HDF\r\n\x1a\n", "latin1");
/** Per variable: 512 MB as doubles. A small compressed file can unpack to any size. */
const MAX_VALUES = 2 ** 26;

function checkSignature(path: string): void {
  const bytes = readInput(path);
  if (bytes.length === 0) throw new UserError(`${path} is empty.`);
  // A header of the writer's own may come first.
  for (let at = 0; at < bytes.length; at = Math.max(512, 2 * at)) {
    if (bytes.subarray(at, at + SIGNATURE.length).equals(SIGNATURE)) return;
  }
  const start = bytes.toString("latin1", 0, 200);
  const lookalikes: [RegExp, string][] = [
    [/^PK/, "It is a ZIP archive: unpack it."],
    [/^CDF/, "It is netCDF-3: convert it with `nccopy -k nc4`."],
    [/^version https:..git-lfs/, "It is a Git LFS pointer: run `git lfs pull`."],
    [/<!doctype html|<html/i, "It is a web page: download the file itself."],
  ];
  const advice = lookalikes.find(([pattern]) => pattern.test(start))?.[1] ?? "It does not begin as HDF5 does.";
  throw new UserError(`${path} is no SOFA file. ${advice}`);
}

function textOf(attributes: Record<string, { value: unknown }>, name: string): string {
  return String(attributes[name]?.value ?? "").trim();
}

export async function withContainer<Result>(path: string, read: (container: Container) => Result): Promise<Result> {
  checkSignature(path);
  const hdf5 = await import("h5wasm/node");
  (await hdf5.ready).activate_throwing_error_handler();
  const guarded = <T>(action: () => T): T => {
    try {
      return action();
    } catch (error) {
      if (error instanceof UserError) throw error;
      const state = /truncated file/.test(String(error)) ? "cut short" : "damaged";
      throw new UserError(`${path} is ${state}. Download or export it again.`);
    }
  };
  const file = guarded(() => new hdf5.File(path, "r"));
  const variable = (name: string): Variable | undefined => {
    const dataset = file.keys().includes(name) ? file.get(name) : undefined;
    if (!(dataset instanceof hdf5.Dataset)) return undefined;
    const shape = dataset.shape ?? [];
    if (shape.reduce((count, size) => count * size, 1) > MAX_VALUES)
      throw new UserError(`${path}: ${name} has ${shape.join(" × ")} values, and the limit is ${MAX_VALUES}.`);
    const { value } = dataset;
    const values =
      value instanceof Float64Array || value instanceof Float32Array
        ? value
        : Float64Array.from((ArrayBuffer.isView(value) ? value : [value]) as ArrayLike<unknown>, Number);
    const [type, units] = ["Type", "Units"].map((key) => textOf(dataset.attrs, key).toLowerCase());
    return { shape, values, type, units };
  };
  try {
    return read({
      attribute: (name) => guarded(() => textOf(file.attrs, name)),
      variable: (name) => guarded(() => variable(name)),
    });
  } finally {
    guarded(() => file.close());
  }
}
