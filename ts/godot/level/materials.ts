// Reads the metadata `earshot_material`.
import { perBand } from "../../acoustics/bands.ts";
import { DEFAULT_PRESET, type Material, PRESETS } from "../../shared/materials.ts";
import { warnOnce } from "../bridge/log.ts";
import type { InstanceId, Vector3 } from "../bridge/values.ts";
import { suggestion, withinRange } from "../checks.ts";
import { GodotObject, type Node } from "../generated/godot.ts";
import { labelOf } from "../nodes.ts";

export const MATERIAL_TAG = "earshot_material";
const LEFT_OUT = "none";
const AXES = ["x", "y", "z"] as const;

/** Null leaves the geometry out. */
export type Choice = Material | null;

function readResource(resource: GodotObject, owner: Node): Material {
  const fallback = PRESETS[DEFAULT_PRESET];
  const ownerOf = (property: string) => () => `${labelOf(owner)}: the ${property} of its EarshotMaterial`;
  const bands = (property: string, range: string, fallbacks: readonly number[]) => {
    const values = resource.get(property) as Vector3;
    return perBand((band) => withinRange(values[AXES[band]], range, fallbacks[band], ownerOf(property)));
  };
  return {
    absorption: bands("absorption", "0,1", fallback.absorption),
    scattering: bands("scattering", "0,1", fallback.scattering),
    transmissionLossDb: bands("transmission_loss_db", "0,Infinity", fallback.transmissionLossDb),
    thicknessMetres: withinRange(
      resource.get("thickness") as number,
      "0.00001,1000",
      fallback.thicknessMetres,
      ownerOf("thickness"),
    ),
  };
}

/** Remembers its answers, so make one for each look at the level. */
export class MaterialReader {
  private readonly byNode = new Map<InstanceId, Choice>();
  private readonly byResource = new Map<InstanceId, Material>();

  constructor(private readonly defaultPreset: string) {}

  /** From the node or its nearest tagged ancestor. */
  of(node: Node | null): Choice {
    if (!node) return PRESETS[this.defaultPreset];
    const id = node.get_instance_id();
    let choice = this.byNode.get(id);
    if (choice === undefined) {
      choice = node.has_meta(MATERIAL_TAG) ? this.ofTag(node, node.get_meta(MATERIAL_TAG)) : this.of(node.get_parent());
      this.byNode.set(id, choice);
    }
    return choice;
  }

  private ofTag(node: Node, tag: unknown): Choice {
    if (tag === LEFT_OUT) return null;
    if (typeof tag === "string" && Object.hasOwn(PRESETS, tag)) return PRESETS[tag];
    if (GodotObject.is(tag) && tag.is_class("EarshotMaterial")) {
      const id = tag.get_instance_id();
      const material = this.byResource.get(id) ?? readResource(tag, node);
      this.byResource.set(id, material);
      return material;
    }
    const fault =
      typeof tag === "string"
        ? `"${tag}" is no preset. ${suggestion(tag, [...Object.keys(PRESETS), LEFT_OUT])}`
        : `must be an EarshotMaterial, the name of a preset, or "${LEFT_OUT}".`;
    warnOnce(`${labelOf(node)}: ${MATERIAL_TAG} ${fault} It is taken as untagged.`);
    return this.of(node.get_parent());
  }
}

export function isSameChoice(a: Choice, b: Choice): boolean {
  if (a === b || !a || !b) return a === b;
  const isSame = (key: "absorption" | "scattering" | "transmissionLossDb") =>
    a[key].every((value, band) => value === b[key][band]);
  return (
    a.thicknessMetres === b.thicknessMetres &&
    isSame("absorption") &&
    isSame("scattering") &&
    isSame("transmissionLossDb")
  );
}
