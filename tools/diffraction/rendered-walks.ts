// The walks through the simulation and the renderer, under a simulated clock. So a run repeats exactly.
import type { Audio } from "../../analysis/signal/audio.ts";
import type { Point3 } from "../../analysis/wave/points.ts";
import { TICK_SECONDS } from "../../tests/acoustics/fixture.ts";
import { native, Rig } from "../../tests/dsp/fixture.ts";
import { NO_OVERRIDES } from "../../ts/acoustics/conditions.ts";
import { IDENTITY, vector } from "../../ts/acoustics/math/vector.ts";
import { TIERS, type Tier } from "../../ts/acoustics/scheduler/quality.ts";
import { TapTable } from "../../ts/shared/layouts.ts";
import { fixtureWith, settle, solidOf, tickOnce } from "./engine-subject.ts";
import { END_SECONDS, freeEnergiesIn, type HeardSteps, noiseLines, OPEN, othersOf, stepsIn } from "./heard-steps.ts";
import { FAR_METRES } from "./scene.ts";
import type { Walk } from "./walks.ts";

export interface Crowd {
  tier: Tier;
  /** In all, with the one that is rendered. */
  sources: number;
  /** Places the others, and the rendered one among them. */
  seed: number;
}

export interface RenderedWalk extends HeardSteps {
  /** The longest time for which the source got no table, while the listener walked. */
  longestWaitSeconds: number;
}

/** A table reaches the renderer this long after the moment that it describes, as if a tick took that long. */
const SOLVING_SECONDS = 0.02;
/** The noise plays for this long before the walk, so that it has arrived by then. */
const LEAD_SECONDS = 0.4;

function noiseOf(seconds: number, rateHz: number): Float32Array {
  const lines = noiseLines();
  const period = Float32Array.from({ length: Math.round(TICK_SECONDS * rateHz) }, (_, frame) =>
    lines.reduce(
      (sum, { hz, amplitude, turns }) => sum + amplitude * Math.sin(2 * Math.PI * (hz * (frame / rateHz) + turns)),
      0,
    ),
  );
  return Float32Array.from({ length: Math.ceil(seconds * rateHz) }, (_, frame) => period[frame % period.length]);
}

/** The first table is the one that the walk starts with. */
async function tablesOf(walk: Walk, { tier, sources, seed }: Crowd, seconds: number): Promise<Float64Array[]> {
  const { shapes, source, listeners, door } = walk;
  const fixture = fixtureWith(shapes);
  const leaf = door && fixture.add({ solids: [solidOf(door.shape)], movingRadiusMetres: FAR_METRES });
  fixture.set({ quality: TIERS[tier] });
  fixture.tickSeconds = 1 / TIERS[tier].tickHz;
  fixture.listener = listeners[0];
  const others = othersOf(walk, sources - 1, seed);
  for (const other of others.splice(0, (seed * 13) % sources)) fixture.play(other);
  const heard = fixture.play(source, { overrides: { ...NO_OVERRIDES, lateGain: 0 } });
  for (const other of others) fixture.play(other);
  await settle(fixture);

  const startSeconds = fixture.seconds;
  const tables = [heard.table];
  while (fixture.seconds - startSeconds < seconds) {
    const tick = Math.round((fixture.seconds + fixture.tickSeconds - startSeconds) / TICK_SECONDS);
    const now = (places: Point3[]) => places[Math.min(tick, places.length - 1)];
    fixture.listener = now(listeners);
    if (door && leaf) fixture.geometry.move(leaf, { ...IDENTITY, origin: vector(...now(door.places)) });
    await tickOnce(fixture);
    if (heard.table !== tables.at(-1)) tables.push(heard.table);
  }
  for (const table of tables) table[TapTable.timeSeconds] -= startSeconds;
  tables[0][TapTable.timeSeconds] = -LEAD_SECONDS;
  return tables;
}

function render(tables: Float64Array[], seconds: number): Audio {
  const rig = new Rig();
  const voice = native.play(rig.renderer, noiseOf(seconds + 2 * LEAD_SECONDS, rig.rateHz), tables[0], 0, 1, 1);
  let next = 1;
  const { channels } = rig.render(LEAD_SECONDS + seconds, (nowSeconds) => {
    while (tables[next]?.[TapTable.timeSeconds] + SOLVING_SECONDS <= nowSeconds - LEAD_SECONDS)
      native.publishTable(voice, tables[next++]);
  });
  return { rateHz: rig.rateHz, channels: [channels[0].subarray(LEAD_SECONDS * rig.rateHz)] };
}

export async function renderWalk(walk: Walk, crowd: Crowd): Promise<RenderedWalk> {
  const walkSeconds = (walk.listeners.length - 1) * TICK_SECONDS;
  const seconds = walkSeconds + END_SECONDS;
  const tables = await tablesOf(walk, crowd, seconds);
  const open = render(await tablesOf(OPEN, { ...crowd, sources: 1 }, 0), END_SECONDS);
  const times = [0, ...tables.slice(1).map((table) => table[TapTable.timeSeconds]), seconds];
  const waits = times.slice(1).map((time, index) => (times[index] < walkSeconds ? time - times[index] : 0));
  return { ...stepsIn(render(tables, seconds), walk, freeEnergiesIn(open)), longestWaitSeconds: Math.max(...waits) };
}
