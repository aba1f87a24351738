// EarshotRoom3D and EarshotPortal3D: hand-placed rooms and openings, for the image-source engine.
import { type Vector, vector } from "../../acoustics/math/vector.ts";
import type { ClassDeclaration } from "../../bindings/declaration.ts";
import { Node3D } from "../../bindings/generated/godot.ts";
import { extend } from "../../bindings/script-class.ts";
import { SETTINGS } from "../../shared/settings-table.ts";
import { faultOfTag, MATERIAL_TAG } from "../scene/materials/material-reader.ts";
import { readSettings } from "../settings.ts";

const overrides = { _get_configuration_warnings: { result: "PackedStringArray" } } as const;

function engineWarnings(): string[] {
  return readSettings().early === "ism" ? [] : [`It has no effect unless the setting ${SETTINGS.early.path} is "ism".`];
}

export class EarshotRoom3D extends extend(Node3D) {
  size: Vector = vector(4, 3, 4);

  _get_configuration_warnings(): string[] {
    const fault = this.has_meta(MATERIAL_TAG) && faultOfTag(this.get_meta(MATERIAL_TAG));
    return fault ? [...engineWarnings(), `${MATERIAL_TAG} ${fault}`] : engineWarnings();
  }
}

export class EarshotPortal3D extends extend(Node3D) {
  width = 1;
  height = 2;
  open = true;

  _get_configuration_warnings(): string[] {
    return engineWarnings();
  }
}

export const roomDeclaration: ClassDeclaration<EarshotRoom3D> = {
  name: "EarshotRoom3D",
  overrides,
  doc: "A box-shaped room whose walls give early reflections while `Earshot.early` is `ism`. Its walls take the metadata `earshot_material`. The late reverb still comes from the colliders.",
  properties: { size: { type: "Vector3", doc: "Its inner size, centred on the node." } },
};

export const portalDeclaration: ClassDeclaration<EarshotPortal3D> = {
  name: "EarshotPortal3D",
  overrides,
  doc: "An opening that carries sound between two rooms, or a room and the outdoors, while `Earshot.early` is `ism`. It lies in the node's xy plane.",
  properties: {
    width: { type: "float", range: "0.01,10,0.01,or_greater", doc: "Along x, centred on the node." },
    height: { type: "float", range: "0.01,10,0.01,or_greater", doc: "Along y, centred on the node." },
    open: { type: "bool", getter: "is_open", doc: "While this is off, no sound passes through the portal." },
  },
};
