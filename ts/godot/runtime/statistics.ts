// The figures that the singleton gives and the Debugger plots.

import { Performance } from "../../bindings/generated/godot.ts";
import { KINDS } from "../../shared/sound-kinds.ts";

export const NO_TICK = { backend: "cpu", backend_reason: "", gpu_legs: 0, gpu_meshes_sent: 0, longest_wait_ticks: 0 };

export const NO_STATISTICS = {
  ...NO_TICK,
  tier: "low",
  tier_changes: 0,
  audio_load: 0,
  blocks: 0,
  late_blocks: 0,
  taps: 0,
  hrirs: 0,
  is_shedding: false,
  voices: 0,
  sounding: Object.fromEntries(KINDS.map((kind) => [kind, 0])),
  resting: 0,
  waiting: 0,
  bodies: 0,
  pieces: 0,
  triangles: 0,
  is_ready: true,
  late: "traced",
  probes: 0,
  ticks: 0,
  ray_batches: 0,
  sources_solved: 0,
  inspected_ticks: 0,
  tick_ms: 0,
  frame_ms: 0,
  emit_ms: 0,
  longest_frame_ms: 0,
};

export type Statistics = typeof NO_STATISTICS;

const MONITORS = {
  voices: "Voices",
  bodies: "Bodies",
  triangles: "Triangles",
  tick_ms: "Simulation tick (ms)",
  frame_ms: "Main thread (ms)",
  audio_load: "Audio load",
} as const;

/** Returns the function that removes them. */
export function addMonitors(read: () => Statistics): () => void {
  const entries = Object.entries(MONITORS) as [keyof typeof MONITORS, string][];
  for (const [key, label] of entries) Performance.add_custom_monitor(`Earshot/${label}`, () => read()[key]);
  return () => {
    for (const [, label] of entries) Performance.remove_custom_monitor(`Earshot/${label}`);
  };
}
