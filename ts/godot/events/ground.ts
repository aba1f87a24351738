// Names what a ray has met, as a bank's rows know it.
import { PRESETS } from "../../shared/materials.ts";
import type { Ground } from "../../sounds/footsteps.ts";
import { type Node, Resource } from "../generated/godot.ts";
import { MATERIAL_TAG, type MaterialReader } from "../level/materials.ts";
import { nearestTagged } from "../nodes.ts";

const OBJECT_TAG = "earshot_object";
const SURFACE_TAG = "earshot_surface";
const PRESET_NAMES = new Map<unknown, string>(Object.entries(PRESETS).map(([name, material]) => [material, name]));

function nameUnder(node: Node, tag: string): string | undefined {
  const value = nearestTagged(node, tag)?.get_meta(tag);
  return (Resource.is(value) ? value.get_name() : typeof value === "string" && value) || undefined;
}

/** Without a name of its own, a surface has that of its acoustic material. */
export function groundOf(node: Node, materials: MaterialReader): Ground {
  const object = nameUnder(node, OBJECT_TAG);
  const surface =
    nameUnder(node, SURFACE_TAG) ?? PRESET_NAMES.get(materials.inheritedBy(node)) ?? nameUnder(node, MATERIAL_TAG);
  return { ...(object && { object }), ...(surface && { surface }) };
}
