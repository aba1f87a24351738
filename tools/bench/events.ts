// What 500 events in one frame cost a game: real Godot, without a window, in real time.
import { runScript } from "../../tests/godot/scripts.ts";
import { buildAddon } from "../build/addon.ts";
import { progress } from "../process.ts";
import { quantile } from "./quantile.ts";

export const EVENTS_BOUND_MS = 8;

/** Each is the median over the bursts. */
export interface EventCost {
  /** In the 500 calls. */
  emittingMs: number;
  /** With the choice of winners, and the starts that fit in the frame. */
  frameMs: number;
  longestLaterFrameMs: number;
  played: number;
  framesToStart: number;
}

export async function timeEvents(): Promise<EventCost> {
  await buildAddon();
  progress("Timing 500 events in one frame");
  const bursts: EventCost[] = (await runScript("many_events")).reports.bursts;
  const median = (key: keyof EventCost) =>
    quantile(
      bursts.map((burst) => burst[key]),
      0.5,
    );
  return {
    emittingMs: median("emittingMs"),
    frameMs: median("frameMs"),
    longestLaterFrameMs: median("longestLaterFrameMs"),
    played: median("played"),
    framesToStart: median("framesToStart"),
  };
}
