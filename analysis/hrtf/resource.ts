import { HRTF_FORMAT_VERSION } from "../../ts/shared/constants.ts";

/** An `EarshotHrtf` as Godot would save it. Format 4 is the one that has bytes in base 64. */
export function resourceText(packed: Uint8Array): string {
  return [
    '[gd_resource type="EarshotHrtf" format=4]',
    "",
    "[resource]",
    `format_version = ${HRTF_FORMAT_VERSION}`,
    `data = PackedByteArray("${Buffer.from(packed).toString("base64")}")`,
    "",
  ].join("\n");
}
