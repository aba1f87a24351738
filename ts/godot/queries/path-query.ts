// The sound that a game asks about with `query_path`: one at a point, or a player's.

import { amplitudeOfDb } from "../../acoustics/math/bands.ts";
import { scale, type Transform, unit } from "../../acoustics/math/vector.ts";
import type { PathQuery } from "../../acoustics/queries/queries.ts";
import { AudioStreamPlayer3D, type Node3D } from "../../bindings/generated/godot.ts";
import type { Settings } from "../../shared/settings-table.ts";
import { levelSpace } from "../common/level-space.ts";
import { DEFAULT_PARAMETERS, type SourceParameters } from "../playback/source-parameters.ts";
import { traitsInLevel } from "../playback/sources.ts";
import type { Level } from "../scene/level.ts";

export interface QuerySource {
  /** In the game's units, not metres. */
  placed: Transform;
  /** Both are undefined for a point. */
  player?: Node3D;
  parameters?: SourceParameters;
}

/** A point stands for a player that has 0 dB at 1 m, and no cap. */
export function pathQueryOf(
  { placed, player, parameters: own }: QuerySource,
  level: Level,
  settings: Settings,
): Omit<PathQuery, "withReverb"> {
  const position = levelSpace.pointOf(placed.origin, settings.units_per_metre);
  const parameters = own ?? { ...DEFAULT_PARAMETERS, unit_size: settings.units_per_metre, max_db: Infinity };
  const isAdopted = AudioStreamPlayer3D.is(player);
  return {
    pose: { position, forwards: scale(unit(placed.basis.z), -1) },
    traits: traitsInLevel(level, { node: player, parameters, isAdopted }, { settings, position, isLoop: false }),
    volume: amplitudeOfDb(parameters.volume_db),
  };
}
