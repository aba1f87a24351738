// EarshotHrtf: the resource that holds a measured head.
import type { ClassDeclaration } from "../../bindings/declaration.ts";
import { Resource } from "../../bindings/generated/godot.ts";
import { extend } from "../../bindings/script-class.ts";

export class EarshotHrtf extends extend(Resource) {
  /** Godot saves no default, so the default is no version. */
  format_version = 0;
  data = new Uint8Array(0);
}

export const hrtfDeclaration: ClassDeclaration<EarshotHrtf> = {
  name: "EarshotHrtf",
  doc: "An HRTF: a measurement of how a head changes sound from each direction, used for headphones. Make one with `earshot hrtf FILE.sofa`, and name its file in `Earshot.hrtf`.",
  properties: {
    format_version: { type: "int", reach: "stored", doc: "The version of `data`." },
    data: { type: "PackedByteArray", reach: "stored", doc: "The packed filters." },
  },
};
