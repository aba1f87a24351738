// Tells a game, once, that Earshot has nothing to work with.

import type { Node } from "../../bindings/generated/godot.ts";
import { warnOnce } from "../../bindings/log.ts";
import { SETTINGS, type Settings } from "../../shared/settings-table.ts";
import { pollSettings, readSettings } from "../settings.ts";
import { runningRuntime } from "./runtime.ts";

/** Chosen by hand: less would warn a game that is still setting up its level. */
const WARN_AFTER_SECONDS = 3;
const HOW_TO_SILENCE = `To hear no more of this, turn off ${SETTINGS.warn_if_empty.path}.`;

/** A longer frame is a level being loaded, and counts as only this long. Chosen by hand. */
const MAX_FRAME_SECONDS = 0.1;

function cureForSources({ adopt_players: adopts }: Settings, stockPlayers: number): string {
  const adoption = SETTINGS.adopt_players.path;
  if (stockPlayers > 0)
    return adopts
      ? "Every AudioStreamPlayer3D is left out by the metadata earshot_adopt: remove that, or use EarshotPlayer3D."
      : `Turn on ${adoption}, or use EarshotPlayer3D.`;
  const placed = `Play the world's sounds from AudioStreamPlayer3D nodes${adopts ? "" : ` and turn on ${adoption}`}`;
  return `${placed}, or use EarshotPlayer3D. An AudioStreamPlayer is heard in the room only with the metadata earshot_excite_room.`;
}

function cureForGeometry({ visual_meshes: hearsMeshes }: Settings): string {
  return hearsMeshes
    ? `Give the level colliders, or meshes of at least ${SETTINGS.smallest_mesh_m.path}.`
    : `Give the level colliders, or turn on ${SETTINGS.visual_meshes.path}.`;
}

export class NothingToDoWarning {
  private seconds = { withoutSources: 0, withoutGeometry: 0 };
  private hasSounded = false;
  private isSettled = false;

  /** Each frame. `stockPlayers` counts the AudioStreamPlayer3D nodes. */
  check(root: Node, stockPlayers: number): void {
    if (this.isSettled || !pollSettings().warn_if_empty) return;
    const frameSeconds = Math.min(root.get_process_delta_time(), MAX_FRAME_SECONDS);
    const running = runningRuntime();
    if (!running) {
      if (stockPlayers > 0 || root.get_viewport()?.get_camera_3d()) this.seconds.withoutSources += frameSeconds;
      if (this.seconds.withoutSources < WARN_AFTER_SECONDS) return;
      const cure = cureForSources(readSettings(), stockPlayers);
      warnOnce(`Earshot has no sources, so the game sounds as it does without it. ${cure} ${HOW_TO_SILENCE}`);
    } else {
      const { bodies, voices, is_ready: isReady } = running.statistics();
      this.hasSounded ||= voices > 0;
      this.isSettled = bodies > 0 || running.acoustics.physics.hasMetAnything;
      if (this.hasSounded && isReady && running.listenerPose.node) this.seconds.withoutGeometry += frameSeconds;
      if (this.isSettled || this.seconds.withoutGeometry < WARN_AFTER_SECONDS) return;
      const cure = cureForGeometry(readSettings());
      warnOnce(`Earshot has found no geometry, so everything sounds as in the open. ${cure} ${HOW_TO_SILENCE}`);
    }
    this.isSettled = true;
  }
}
