// A sound's playback flags: its kind in the voice budget, and whether pause, slow motion, volume and water affect it.

import { Node } from "../../bindings/generated/godot.ts";
import type { Kind } from "../../shared/sound-kinds.ts";

/**
 * Sounds in the same submix share a bus of the renderer, since pause, volume and water must act on their reverb too.
 */
export interface Submix {
  volumeGroup?: "sound" | "music";
  ignoresPause: boolean;
  /** The underwater low-pass does not affect it. */
  isOutsideWorld: boolean;
}

export interface PlaybackFlags extends Submix {
  /** Music has none, and is outside the budget. */
  kind?: Kind;
  ignoresTimeScale: boolean;
  /** It is played in stereo, with no position. */
  isFlat: boolean;
  /** It has paths through the level. */
  isInRoom: boolean;
}

export const IN_THE_WORLD: PlaybackFlags = {
  kind: "other",
  volumeGroup: "sound",
  ignoresPause: false,
  isOutsideWorld: false,
  ignoresTimeScale: false,
  isFlat: false,
  isInRoom: true,
};

export const OUTSIDE_THE_WORLD: PlaybackFlags = {
  ignoresPause: true,
  isOutsideWorld: true,
  ignoresTimeScale: true,
  isFlat: true,
  isInRoom: false,
};

/** The suffix of its bus's name. Empty for the default submix. */
export function nameOfSubmix({ volumeGroup, ignoresPause, isOutsideWorld }: Submix): string {
  if (volumeGroup === "sound" && !ignoresPause && !isOutsideWorld) return "";
  return ` (${volumeGroup ?? "no volume group"}${ignoresPause ? ", unpaused" : ""}${isOutsideWorld ? ", dry" : ""})`;
}

export function playsWhilePaused(start: Node): boolean {
  for (let node: Node | null = start; node; node = node.get_parent()) {
    const mode = node.get_process_mode();
    if (mode !== Node.PROCESS_MODE_INHERIT)
      return mode === Node.PROCESS_MODE_ALWAYS || mode === Node.PROCESS_MODE_WHEN_PAUSED;
  }
  return false;
}
