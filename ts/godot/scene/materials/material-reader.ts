// Says what a node or a visual material is made of, from the metadata `earshot_material` and the material map.

import { perBand } from "../../../acoustics/math/bands.ts";
import { GodotObject, type Node, Resource } from "../../../bindings/generated/godot.ts";
import { warnOnce } from "../../../bindings/log.ts";
import type { InstanceId, Vector3 } from "../../../bindings/values.ts";
import { OCTAVE_COUNT } from "../../../shared/constants.ts";
import { DEFAULT_PRESET, type Material, octavesOf, PRESETS } from "../../../shared/materials.ts";
import { SETTINGS, type Settings } from "../../../shared/settings-table.ts";
import { suggestion } from "../../../shared/suggestion.ts";
import { loadIfThere } from "../../common/files.ts";
import { labelOf } from "../../common/nodes.ts";
import { withinRange } from "../../common/value-checks.ts";
import { MaterialMap, type Rule } from "./material-map.ts";

export const MATERIAL_TAG = "earshot_material";
export const LEFT_OUT = "none";
const AXES = ["x", "y", "z"] as const;

/** Null leaves the geometry out. */
export type MaterialChoice = (Material & { resourceId?: InstanceId; name?: string }) | null;

function nameOfResource(resource: Resource): string {
  return resource.get_name() || /([^/:]+)\.\w+$/.exec(resource.get_path())?.[1] || "";
}

function readResource(resource: GodotObject, owner: () => string): MaterialChoice {
  const fallback = PRESETS[DEFAULT_PRESET];
  const ownerOf = (property: string) => () => `${owner()}: the ${property} of its EarshotMaterial`;
  const bands = (property: string, range: string, fallbacks: readonly number[]) => {
    const values = resource.get(property) as Vector3;
    return perBand((band) => withinRange(values[AXES[band]], range, fallbacks[band], ownerOf(property)));
  };
  const octaves = (property: string, fallbacks: readonly number[]) => {
    const values = [...(resource.get(property) as Float32Array)];
    if (values.length === OCTAVE_COUNT)
      return values.map((value, octave) => withinRange(value, "0,1", fallbacks[octave], ownerOf(property)));
    if (values.length > 0)
      warnOnce(
        `${ownerOf(property)()} has ${values.length} values, and needs ${OCTAVE_COUNT}, for 125 to 8000 Hz. Using its three bands.`,
      );
    return undefined;
  };
  return {
    resourceId: resource.get_instance_id(),
    name: Resource.is(resource) ? nameOfResource(resource) : "",
    absorption: bands("absorption", "0,1", fallback.absorption),
    scattering: bands("scattering", "0,1", fallback.scattering),
    absorptionOctaves: octaves("absorption_octaves", octavesOf(fallback).absorption),
    scatteringOctaves: octaves("scattering_octaves", octavesOf(fallback).scattering),
    transmissionLossDb: bands("transmission_loss_db", "0,Infinity", fallback.transmissionLossDb),
    thicknessMetres: withinRange(
      resource.get("thickness") as number,
      "0.00001,1000",
      fallback.thicknessMetres,
      ownerOf("thickness"),
    ),
  };
}

export function isMaterialResource(tag: unknown): tag is GodotObject {
  return GodotObject.is(tag) && tag.is_class("EarshotMaterial");
}

/** Why a value is no material, if it is none. */
export function faultOfTag(tag: unknown): string | undefined {
  if (typeof tag !== "string")
    return isMaterialResource(tag) ? undefined : `must be an EarshotMaterial, the name of a preset, or "${LEFT_OUT}".`;
  if (tag === LEFT_OUT || Object.hasOwn(PRESETS, tag)) return undefined;
  return `"${tag}" is no preset. ${suggestion(tag, [...Object.keys(PRESETS), LEFT_OUT])}`;
}

/** Each `of…` method returns undefined where that very node, material or name has no material of its own. */
export class MaterialReader {
  readonly map: MaterialMap;
  readonly fallback: MaterialChoice;
  private readonly byResource = new Map<InstanceId, MaterialChoice>();
  /** Held, since nothing else may hold a resource that the map names. */
  private readonly loaded = new Map<string, unknown>();

  constructor(settings: Settings) {
    this.map = new MaterialMap(settings.material_map);
    this.fallback = PRESETS[settings.default_material];
  }

  /** The `EarshotMaterial`s that have been met. */
  get resources(): Iterable<MaterialChoice> {
    return this.byResource.values();
  }

  ofNode(node: Node): MaterialChoice | undefined {
    const tagged = node.has_meta(MATERIAL_TAG)
      ? this.ofTag(node.get_meta(MATERIAL_TAG), () => labelOf(node))
      : undefined;
    return tagged !== undefined || this.map.isEmpty ? tagged : this.ofRule(this.map.forNode(node));
  }

  /** From the node, or its nearest ancestor that has a material. */
  inheritedBy(start: Node): MaterialChoice {
    for (let node: Node | null = start; node; node = node.get_parent()) {
      const choice = this.ofNode(node);
      if (choice !== undefined) return choice;
    }
    return this.fallback;
  }

  ofVisual(material: Resource | null): MaterialChoice | undefined {
    if (!material) return undefined;
    const tagged = this.ofMetadata(material, () => `The material "${nameOfResource(material)}"`);
    return tagged !== undefined || this.map.isEmpty ? tagged : this.ofName(nameOfResource(material));
  }

  ofName(name: string): MaterialChoice | undefined {
    return this.ofRule(this.map.forName(name));
  }

  ofTag(tag: unknown, owner: () => string, what = MATERIAL_TAG): MaterialChoice | undefined {
    const fault = faultOfTag(tag);
    if (fault) warnOnce(`${owner()}: ${what} ${fault} It is taken as untagged.`);
    if (fault) return undefined;
    if (!isMaterialResource(tag)) return tag === LEFT_OUT ? null : PRESETS[tag as string];
    const id = tag.get_instance_id();
    const material = this.byResource.get(id) ?? readResource(tag, owner);
    this.byResource.set(id, material);
    return material;
  }

  forgetResources(): void {
    this.byResource.clear();
  }

  private ofMetadata(object: GodotObject, owner: () => string): MaterialChoice | undefined {
    return object.has_meta(MATERIAL_TAG) ? this.ofTag(object.get_meta(MATERIAL_TAG), owner) : undefined;
  }

  private ofRule(rule: Rule | undefined): MaterialChoice | undefined {
    if (!rule) return undefined;
    const { key, value } = rule;
    const owner = () => `The setting ${SETTINGS.material_map.path}`;
    if (typeof value !== "string" || !value.includes("://")) return this.ofTag(value, owner, `for "${key}",`);
    if (!this.loaded.has(value)) this.loaded.set(value, loadIfThere(value));
    return this.ofTag(this.loaded.get(value), owner, `for "${key}", the file ${value} is missing or`);
  }
}

export function isSameMaterial(a: MaterialChoice, b: MaterialChoice): boolean {
  if (a === b || !a || !b) return a === b;
  const isSame = (key: Exclude<keyof Material, "thicknessMetres">) =>
    a[key]?.length === b[key]?.length && (a[key] ?? []).every((value, index) => value === b[key]?.[index]);
  return (
    a.resourceId === b.resourceId &&
    a.thicknessMetres === b.thicknessMetres &&
    isSame("absorption") &&
    isSame("scattering") &&
    isSame("absorptionOctaves") &&
    isSame("scatteringOctaves") &&
    isSame("transmissionLossDb")
  );
}
