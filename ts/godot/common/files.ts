// Godot's files and resources, by their paths.

import { DirAccess, FileAccess, GodotError, type Resource, ResourceLoader } from "../../bindings/generated/godot.ts";
import { callStatic } from "../../bindings/static-calls.ts";

const askFileAccess = (method: string, ...values: unknown[]) => callStatic(FileAccess.className, method, ...values);

export const fileExists = (path: string) => askFileAccess("file_exists", path) as boolean;
export const bytesOfFile = (path: string) => askFileAccess("get_file_as_bytes", path) as Uint8Array;
export const textOfFile = (path: string) => askFileAccess("get_file_as_string", path) as string;
export const openFile = (path: string, mode: number) => askFileAccess("open", path, mode) as FileAccess | null;

/** Empty where there is no such file. */
export function digestOfFile(path: string): string {
  return path && fileExists(path) ? (askFileAccess("get_md5", path) as string) : "";
}

/** Returns whether it has worked. */
export function renameFile(from: string, to: string): boolean {
  return callStatic(DirAccess.className, "rename_absolute", from, to) === GodotError.OK;
}

/** With its last slash. */
export const folderOf = (path: string) => path.replace(/[^/]*$/, "");

/** Null where there is none, which `ResourceLoader.load` would log as an error. */
export function loadIfThere(path: string): Resource | null {
  return ResourceLoader.exists(path) ? ResourceLoader.load(path) : null;
}
