// Tells a game, once, that Earshot has nothing to work with.

import type { Node } from "../../bindings/generated/godot.ts";
import { warnOnce } from "../../bindings/log.ts";
import { SETTINGS, type Settings } from "../../shared/settings-table.ts";
import { readSettings } from "../settings.ts";
import { runningRuntime } from "./runtime.ts";

const PATIENCE_SECONDS = 3;
const HUSH = `To hear no more of this, turn off ${SETTINGS.warn_if_empty.path}.`;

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

export class Emptiness {
  private seconds = { withoutSources: 0, withoutGeometry: 0 };
  private hasSounded = false;
  private isSettled = false;

  /** Each frame. `stockPlayers` counts the AudioStreamPlayer3D nodes. */
  check(root: Node, stockPlayers: number): void {
    if (this.isSettled || !readSettings().warn_if_empty) return;
    // A long frame is a level being loaded.
    const frameSeconds = Math.min(root.get_process_delta_time(), 0.1);
    const running = runningRuntime();
    if (!running) {
      if (stockPlayers > 0 || root.get_viewport()?.get_camera_3d()) this.seconds.withoutSources += frameSeconds;
      if (this.seconds.withoutSources < PATIENCE_SECONDS) return;
      const cure = cureForSources(readSettings(), stockPlayers);
      warnOnce(`Earshot has no sources, so the game sounds as it does without it. ${cure} ${HUSH}`);
    } else {
      const { bodies, voices, is_ready: isReady } = running.statistics();
      this.hasSounded ||= voices > 0;
      this.isSettled = bodies > 0 || running.acoustics.physics.hasMetAnything;
      if (this.hasSounded && isReady && running.ears.node) this.seconds.withoutGeometry += frameSeconds;
      if (this.isSettled || this.seconds.withoutGeometry < PATIENCE_SECONDS) return;
      const cure = cureForGeometry(readSettings());
      warnOnce(`Earshot has found no geometry, so everything sounds as in the open. ${cure} ${HUSH}`);
    }
    this.isSettled = true;
  }
}
