// Reads the `from` argument of `query_path`: a point, or a player.

import { isUsablePoint } from "../../acoustics/listener.ts";
import { IDENTITY, isFiniteVector, type Vector } from "../../acoustics/math/vector.ts";
import { AudioStreamPlayer3D, ClassDB, type Node3D } from "../../bindings/generated/godot.ts";
import { warnOnce } from "../../bindings/log.ts";
import { isInTree, labelOf } from "../common/nodes.ts";
import { areUsable } from "../common/value-checks.ts";
import { DEFAULT_PARAMETERS, refusalOf, type SourceParameters } from "../playback/source-parameters.ts";
import type { QuerySource } from "../queries/path-query.ts";
import { EarshotPlayer3D } from "./player.ts";

let stockProperties: (keyof SourceParameters)[] | undefined;

function isVector(value: unknown): value is Vector {
  const { x, y, z, w } = (value ?? {}) as Record<string, unknown>;
  return typeof x === "number" && typeof y === "number" && typeof z === "number" && w === undefined;
}

/** Undefined, after a warning, for what is neither a usable point nor a player in the tree. */
export function querySourceOf(from: unknown): QuerySource | undefined {
  if (!(from instanceof EarshotPlayer3D) && !AudioStreamPlayer3D.is(from)) {
    if (isVector(from)) return areUsable("query_path", from) ? { placed: { ...IDENTITY, origin: from } } : undefined;
    warnOnce("Earshot.query_path takes a Vector3, an AudioStreamPlayer3D or an EarshotPlayer3D as `from`.");
    return undefined;
  }
  const placed = isInTree(from) ? from.get_global_transform() : undefined;
  if (placed && isUsablePoint(placed.origin) && isFiniteVector(placed.basis.z))
    return { placed, player: from, parameters: parametersOf(from) };
  warnOnce(`Earshot.query_path cannot place ${labelOf(from)}. It must be in the tree, with a finite transform.`);
  return undefined;
}

function parametersOf(player: Node3D): SourceParameters {
  if (player instanceof EarshotPlayer3D) return player.parameters;
  stockProperties ??= (Object.keys(DEFAULT_PARAMETERS) as (keyof SourceParameters)[]).filter(
    (name) => ClassDB.class_get_property_getter(AudioStreamPlayer3D.className, name) !== "",
  );
  const parameters: Record<string, unknown> = { ...DEFAULT_PARAMETERS };
  for (const name of stockProperties) {
    const value = player.get(name);
    if (!refusalOf(name, value)) parameters[name] = value;
  }
  return parameters as SourceParameters;
}
