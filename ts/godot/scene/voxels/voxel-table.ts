// Reads a game's own table of blocks: which cells each entry stands for, and what it is made of.
import { type VoxelEntry, VoxelError } from "../../../acoustics/geometry/voxel-grid.ts";
import { GodotObject, VariantType } from "../../../bindings/generated/godot.ts";
import { native } from "../../../bindings/native.ts";
import type { Opaque } from "../../../bindings/values.ts";
import { PRESETS } from "../../../shared/materials.ts";
import {
  faultOfTag,
  isMaterialResource,
  LEFT_OUT,
  MATERIAL_TAG,
  type MaterialChoice,
  type MaterialReader,
} from "../materials/material-reader.ts";

export interface TableEntry {
  values: number[];
  /** A preset's name or an EarshotMaterial. Without one, its name may say. */
  tag?: unknown;
  name?: string;
}

const [KEYS, VALUES, DUPLICATE, TO_RGBA32] = ["keys", "values", "duplicate", "to_rgba32"].map((name) =>
  native.method(name),
);

/** An id, or a Color as its `to_rgba32`. Undefined for anything else. */
export function cellValueOf(given: unknown): number | undefined {
  if (typeof given === "number")
    return Number.isInteger(given) && given >= -(2 ** 31) && given < 2 ** 32 ? given | 0 : undefined;
  if (native.typeOf(given) !== VariantType.TYPE_COLOR) return undefined;
  const value = TO_RGBA32.call(given) as number;
  return value & 255 ? value | 0 : 0;
}

function fieldOf(entry: unknown, name: string): unknown {
  if (GodotObject.is(entry)) return entry.get(name) ?? (entry.has_meta(name) ? entry.get_meta(name) : undefined);
  return native.typeOf(entry) === VariantType.TYPE_DICTIONARY
    ? ((entry as Record<string, unknown>)[name] ?? undefined)
    : undefined;
}

function readEntry(entry: unknown, key: unknown, label: string): TableEntry {
  const isRecord = GodotObject.is(entry)
    ? !isMaterialResource(entry)
    : native.typeOf(entry) === VariantType.TYPE_DICTIONARY;
  const tag = isRecord ? fieldOf(entry, MATERIAL_TAG) : (entry ?? undefined);
  const fault = tag === undefined || tag === "" ? undefined : faultOfTag(tag);
  if (fault) throw new VoxelError(`the material of ${label}${typeof tag === "string" ? ":" : ""} ${fault}`);
  const [id, color] = [fieldOf(entry, "id"), fieldOf(entry, "color") ?? fieldOf(entry, "colour")];
  const values = [id ?? key, color].flatMap((it) => cellValueOf(it) ?? []);
  // A game's own `id` may be a name, as long as the entry has a colour to be found by, or the reverse.
  const isUnusable = (given: unknown) => given !== undefined && cellValueOf(given) === undefined;
  if (values.length === 0 && (isUnusable(id) || isUnusable(color))) {
    const given = native.textOf(isUnusable(id) ? id : color);
    throw new VoxelError(`${label} has no int as its id and no Color as its color, but "${given}".`);
  }
  const name = fieldOf(entry, "name") || fieldOf(entry, "resource_name") || key;
  return { values, tag: tag || undefined, name: typeof name === "string" ? name : undefined };
}

/** Entry 0 comes first. It throws a VoxelError that names the entry at fault. */
export function readTable(table: Opaque<"Variant">): TableEntry[] {
  const type = native.typeOf(table);
  if (type === VariantType.TYPE_NIL) return [];
  if (type === VariantType.TYPE_ARRAY || type === VariantType.TYPE_PACKED_STRING_ARRAY)
    return (DUPLICATE.call(table) as unknown[]).map((entry, index) => readEntry(entry, index, `entry ${index}`));
  if (type !== VariantType.TYPE_DICTIONARY) throw new VoxelError("the table must be an Array or a Dictionary.");
  const [keys, entries] = [KEYS.call(table), VALUES.call(table)] as unknown[][];
  const read = keys.map((key, index) => readEntry(entries[index], key, `the entry ${native.textOf(key)}`));
  const first = Math.max(keys.indexOf(0), 0);
  return [...read.splice(first, 1), ...read];
}

/** `inherited` is the node's own material, for entries that say nothing. */
export function resolveTable(
  table: TableEntry[],
  materials: MaterialReader,
  inherited: MaterialChoice,
  owner: () => string,
): VoxelEntry[] {
  const materialOf = ({ tag, name = "" }: TableEntry): MaterialChoice | undefined => {
    if (tag !== undefined) return materials.ofTag(tag, owner);
    const [mapped, preset] = [materials.ofName(name), name.toLowerCase()];
    if (mapped !== undefined) return mapped;
    return preset === LEFT_OUT || preset === "air"
      ? null
      : Object.hasOwn(PRESETS, preset)
        ? PRESETS[preset]
        : undefined;
  };
  return (table.length > 0 ? table : [{ values: [] }]).map((entry) => {
    const material = materialOf(entry);
    return { values: entry.values, material: material === undefined ? inherited : material };
  });
}
