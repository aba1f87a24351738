// Reads a response from a WAV file as it is, past Godot's importer.

import { AudioStream, FileAccess, ResourceUID } from "../../bindings/generated/godot.ts";
import { warnOnce } from "../../bindings/log.ts";
import { native } from "../../bindings/native.ts";
import { loadIfThere, openFile } from "../common/files.ts";
import { readStream } from "./read-stream.ts";
import { BadResponse, type ImpulseResponse, MAX_SECONDS, unpack } from "./response.ts";
import { wavPacking } from "./wav-packing.ts";

/** More than the longest response takes at the highest rate and depth. */
const MAX_BYTES = 128e6;

/** The inspector names an imported file by its UID, which it loses once it is kept as it is. */
export function pathOf(file: string): string {
  if (!file.startsWith("uid://")) return file;
  const id = ResourceUID.text_to_id(file);
  return ResourceUID.has_id(id) ? ResourceUID.get_id_path(id) : file;
}

/** An export holds what the importer made of a file, and not the file. */
function readImported(path: string): ImpulseResponse {
  const stream = loadIfThere(path);
  if (!AudioStream.is(stream)) throw new BadResponse("there is no such file, or it cannot be opened");
  warnOnce(
    `EarshotConvolution: ${path} was exported as an imported stream, which has 16 bits at most. ` +
      'In the Import dock, choose "Keep File (exported as is)" for it.',
  );
  return readStream(stream);
}

export function readFile(path: string): ImpulseResponse {
  const file = openFile(path, FileAccess.READ);
  if (!file) return readImported(path);
  const size = file.get_length();
  if (size > MAX_BYTES) throw new BadResponse(`it has ${Math.round(size / 1e6)} MB. Cut it to ${MAX_SECONDS} s`);
  return unpack(native, wavPacking(file.get_buffer(size)));
}
