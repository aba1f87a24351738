// The sound that a game asks about with `query_path`: one at a point, or a player's.

import { isUsablePoint } from "../../acoustics/front-end.ts";
import { amplitudeOfDb } from "../../acoustics/math/bands.ts";
import { IDENTITY, isFiniteVector, scale, type Transform, unit, type Vector } from "../../acoustics/math/vector.ts";
import type { PathQuery } from "../../acoustics/queries/queries.ts";
import { AudioStreamPlayer3D, ClassDB, type Node3D } from "../../bindings/generated/godot.ts";
import { warnOnce } from "../../bindings/log.ts";
import type { Settings } from "../../shared/settings-table.ts";
import { EarshotPlayer3D } from "../classes/player.ts";
import { isInTree, labelOf } from "../common/nodes.ts";
import { areUsable } from "../common/value-checks.ts";
import { type Character, DEFAULT_CHARACTER, refusalOf } from "../playback/source-parameters.ts";
import { traitsInLevel } from "../playback/sources.ts";
import type { Level } from "../scene/level.ts";

export interface AskedSound {
  /** In units. */
  placed: Transform;
  player?: Node3D;
}

let stockProperties: (keyof Character)[] | undefined;

function isVector(value: unknown): value is Vector {
  const { x, y, z, w } = (value ?? {}) as Record<string, unknown>;
  return typeof x === "number" && typeof y === "number" && typeof z === "number" && w === undefined;
}

/** Undefined, after a warning, for what is neither a usable point nor a player in the tree. */
export function askedSoundOf(from: unknown): AskedSound | undefined {
  if (!(from instanceof EarshotPlayer3D) && !AudioStreamPlayer3D.is(from)) {
    if (isVector(from)) return areUsable("query_path", from) ? { placed: { ...IDENTITY, origin: from } } : undefined;
    warnOnce("Earshot.query_path takes a Vector3, an AudioStreamPlayer3D or an EarshotPlayer3D as `from`.");
    return undefined;
  }
  const placed = isInTree(from) ? from.get_global_transform() : undefined;
  if (placed && isUsablePoint(placed.origin) && isFiniteVector(placed.basis.z)) return { placed, player: from };
  warnOnce(`Earshot.query_path cannot place ${labelOf(from)}. It must be in the tree, with a finite transform.`);
  return undefined;
}

function characterOf(player: Node3D): Character {
  if (player instanceof EarshotPlayer3D) return player.character;
  stockProperties ??= (Object.keys(DEFAULT_CHARACTER) as (keyof Character)[]).filter(
    (name) => ClassDB.class_get_property_getter(AudioStreamPlayer3D.className, name) !== "",
  );
  const character: Record<string, unknown> = { ...DEFAULT_CHARACTER };
  for (const name of stockProperties) {
    const value = player.get(name);
    if (!refusalOf(name, value)) character[name] = value;
  }
  return character as Character;
}

/** A point stands for a player that has 0 dB at 1 m, and no cap. */
export function pathQueryOf(
  { placed, player }: AskedSound,
  level: Level,
  settings: Settings,
): Omit<PathQuery, "withReverb"> {
  const position = scale(placed.origin, 1 / settings.units_per_metre);
  const character = player
    ? characterOf(player)
    : { ...DEFAULT_CHARACTER, unit_size: settings.units_per_metre, max_db: Infinity };
  const isAdopted = AudioStreamPlayer3D.is(player);
  return {
    pose: { position, forwards: scale(unit(placed.basis.z), -1) },
    traits: traitsInLevel(level, { node: player, character, isAdopted }, { settings, position, isLoop: false }),
    volume: amplitudeOfDb(character.volume_db),
  };
}
