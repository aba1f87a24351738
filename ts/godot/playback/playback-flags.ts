// What a sound belongs to: its kind in the budget, and what pause, slow motion, volume and water do to it.

import { Node } from "../../bindings/generated/godot.ts";
import type { Kind } from "../../shared/sound-kinds.ts";

/** Sounds that share one also share a bus of the renderer, since it must act on their tails too. */
export interface Lane {
  dial?: "sound" | "music";
  ignoresPause: boolean;
  /** Water does not reach it. */
  isOutsideWorld: boolean;
}

export interface Manner extends Lane {
  /** Music has none, and is outside the budget. */
  kind?: Kind;
  ignoresTimeScale: boolean;
  /** It is heard in the head, in stereo. */
  isFlat: boolean;
  /** It has paths through the level. */
  isInRoom: boolean;
}

export const IN_THE_WORLD: Manner = {
  kind: "other",
  dial: "sound",
  ignoresPause: false,
  isOutsideWorld: false,
  ignoresTimeScale: false,
  isFlat: false,
  isInRoom: true,
};

export const OUTSIDE_THE_WORLD: Manner = {
  ignoresPause: true,
  isOutsideWorld: true,
  ignoresTimeScale: true,
  isFlat: true,
  isInRoom: false,
};

/** Empty for the usual one. */
export function nameOfLane({ dial, ignoresPause, isOutsideWorld }: Lane): string {
  if (dial === "sound" && !ignoresPause && !isOutsideWorld) return "";
  return ` (${dial ?? "no dial"}${ignoresPause ? ", unpaused" : ""}${isOutsideWorld ? ", dry" : ""})`;
}

export function playsWhilePaused(start: Node): boolean {
  for (let node: Node | null = start; node; node = node.get_parent()) {
    const mode = node.get_process_mode();
    if (mode !== Node.PROCESS_MODE_INHERIT)
      return mode === Node.PROCESS_MODE_ALWAYS || mode === Node.PROCESS_MODE_WHEN_PAUSED;
  }
  return false;
}
