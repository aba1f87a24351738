// What all convolutions need each frame and at exit, in a game and in the editor.

import { AudioServer } from "../../bindings/generated/godot.ts";
import { attempt } from "../../bindings/log.ts";
import { native } from "../../bindings/native.ts";
import { frameBudget } from "../runtime/frame-budget.ts";
import { FrameClock } from "../runtime/frame-clock.ts";
import { sceneTree } from "../runtime/runtime.ts";
import type { MixerLink } from "./mixer-link.ts";

export const liveLinks = new Set<MixerLink>();

let updatedAtMs = native.milliseconds();

/** By the clock that the mixer keeps, which under Movie Maker is the movie's. */
function elapsedSeconds(): number {
  const beforeMs = updatedAtMs;
  updatedAtMs = native.milliseconds();
  const root = frameBudget.isRepeatable ? sceneTree()?.root : undefined;
  return root ? new FrameClock(root).advance() : (updatedAtMs - beforeMs) / 1000;
}

export function updateConvolutions(): void {
  if (liveLinks.size === 0) return;
  const seconds = elapsedSeconds();
  for (const link of liveLinks) attempt(() => link.update(seconds));
}

/** The audio server outlives the addon, and must not be left with its effects. */
export function detachConvolutions(className: string): void {
  for (let bus = 0; bus < AudioServer.get_bus_count(); bus++) {
    for (let index = AudioServer.get_bus_effect_count(bus) - 1; index >= 0; index--)
      if (AudioServer.get_bus_effect(bus, index)?.is_class(className)) AudioServer.remove_bus_effect(bus, index);
  }
}
