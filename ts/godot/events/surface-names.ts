// Names what a ray has met, as a bank's rows know it.

import { type Node, Resource } from "../../bindings/generated/godot.ts";
import type { Ground } from "../../events/footsteps.ts";
import { PRESET_NAMES } from "../../shared/materials.ts";
import { nearestTagged } from "../common/nodes.ts";
import { MATERIAL_TAG, type MaterialReader } from "../scene/materials/material-reader.ts";

const OBJECT_TAG = "earshot_object";
const SURFACE_TAG = "earshot_surface";

function nameUnder(node: Node, tag: string): string | undefined {
  const value = nearestTagged(node, tag)?.get_meta(tag);
  return (Resource.is(value) ? value.get_name() : typeof value === "string" && value) || undefined;
}

/** Without a name of its own, a surface has that of its acoustic material. */
export function groundOf(node: Node, materials: MaterialReader): Ground {
  const object = nameUnder(node, OBJECT_TAG);
  const presetName = () => {
    const material = materials.inheritedBy(node);
    return material && PRESET_NAMES.get(material);
  };
  const surface = nameUnder(node, SURFACE_TAG) ?? presetName() ?? nameUnder(node, MATERIAL_TAG);
  return { ...(object && { object }), ...(surface && { surface }) };
}
