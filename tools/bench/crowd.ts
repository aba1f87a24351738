// Many moving sources in real Godot, without a window and in real time: the shipped bundle under QuickJS.

import { mean } from "../../analysis/signal/series.ts";
import { buildAddon } from "../../support/build/cmake.ts";
import { progress } from "../../support/progress.ts";
import { runScript } from "../../tests/godot/scripts.ts";
import { TIERS } from "../../ts/acoustics/scheduler/quality.ts";
import type { Figure } from "./figure.ts";
import { writeHall } from "./hall.ts";
import { quantile } from "./quantile.ts";
import { embreeMsFor, HALL_TRIANGLES } from "./rays.ts";

const TICK_RAYS = 60_000;
const HIGH = { tier: "high" };
const [IN_RANGE, ALL_PLAYERS] = [32, 1000];
const TERRAIN_PROPS = 2000;
const GOVERNED_SECONDS = 20;

async function run(plan: object) {
  const userArgs = [JSON.stringify({ player: "earshot", settings: HIGH, ...plan })];
  return (await runScript("benchmarks/crowd", { userArgs })).reports;
}

function play(count: number, more: object = {}, triangles = HALL_TRIANGLES) {
  progress(`Timing ${count} players among ${triangles} triangles`);
  return run({ hall: writeHall(triangles), count, ...more });
}

function playOutdoors(count: number) {
  progress(`Timing ${count} players on a terrain with ${TERRAIN_PROPS} trees and rocks`);
  return run({ props: TERRAIN_PROPS, count });
}

export async function timeTicks(): Promise<Figure[]> {
  await buildAddon();
  const before = await embreeMsFor(TICK_RAYS);
  const { moving, still } = await play(64, { rests: true });
  const embreeMs = (before + (await embreeMsFor(TICK_RAYS))) / 2;
  const everyTick = (await play(64, { settings: { ...HIGH, sources_per_tick: 1024 } })).moving;
  const outdoors = (await playOutdoors(64)).moving;
  const governed = (await play(64, { settings: {}, seconds: GOVERNED_SECONDS })).moving.after;
  const stock = await play(64, { player: "stock" });
  const unit = "× that";
  return [
    { name: `Embree's time for ${TICK_RAYS} rays`, unit: "ms", value: embreeMs },
    {
      name: "A tick, 64 sources, 95th percentile",
      unit,
      value: quantile(moving.ticksMs, 0.95) / embreeMs,
      atMost: 0.7,
    },
    { name: "The same, median", unit, value: quantile(moving.ticksMs, 0.5) / embreeMs },
    {
      name: "The same in a still scene, 95th percentile",
      unit,
      value: quantile(still.ticksMs, 0.95) / embreeMs,
      atMost: 0.1,
    },
    { name: "The same if no source waits its turn", unit, value: quantile(everyTick.ticksMs, 0.95) / embreeMs },
    {
      name: `A tick on a terrain with ${TERRAIN_PROPS} trees and rocks, 95th percentile`,
      unit,
      value: quantile(outdoors.ticksMs, 0.95) / embreeMs,
    },
    { name: "The same on that terrain, median", unit, value: quantile(outdoors.ticksMs, 0.5) / embreeMs },
    { name: "The longest that a source waits", unit: "ticks", value: quantile(moving.waits, 0.95) },
    {
      name: `The tier that the governor has after ${GOVERNED_SECONDS} s, from 0 for low`,
      unit: `, after ${governed.tier_changes} changes`,
      value: Object.keys(TIERS).indexOf(governed.tier),
      atLeast: Object.keys(TIERS).indexOf("high"),
    },
    { name: "All of Godot with those 64", unit: "cores", value: moving.cores },
    { name: "The same with stock players", unit: "cores", value: stock.moving.cores },
  ];
}

async function costBeyondStock(count: number, far: number) {
  const [ours, stock] = [await play(count, { far }), await play(count, { far, player: "stock" })];
  return { cores: ours.moving.cores - stock.moving.cores, megabytes: ours.megabytes - stock.megabytes };
}

export async function timeScaling(): Promise<Figure[]> {
  await buildAddon();
  const [some, many, most] = [await play(26), await play(128), await play(256)];
  const finer = await play(26, {}, 10 * HALL_TRIANGLES);
  const [near, withFar] = [await costBeyondStock(IN_RANGE, 0), await costBeyondStock(IN_RANGE, ALL_PLAYERS - IN_RANGE)];
  const unit = "×";
  return [
    {
      name: "Main thread, 128 moving players, mean",
      unit: "ms a frame",
      value: mean(many.moving.framesMs),
      atMost: 0.5,
    },
    { name: "The same, 99th percentile", unit: "ms a frame", value: quantile(many.moving.framesMs, 0.99), atMost: 2 },
    {
      name: `${ALL_PLAYERS} players, ${IN_RANGE} in range: time beyond stock players'`,
      unit: "× that of those alone",
      value: withFar.cores / near.cores,
      atMost: 1.5,
    },
    {
      name: "The same in memory",
      unit: "× that of those alone",
      value: withFar.megabytes / near.megabytes,
      atMost: 1.5,
    },
    { name: "256 voices", unit: "MB", value: most.megabytes, atMost: 150 },
    {
      name: "Processor time for ten times the sources",
      unit,
      value: most.moving.cores / some.moving.cores,
      atMost: 10,
    },
    {
      name: "A tick for ten times the triangles",
      unit,
      value: mean(finer.moving.ticksMs) / mean(some.moving.ticksMs),
      atMost: 10,
    },
  ];
}

export async function timeGovernors(): Promise<Figure[]> {
  await buildAddon();
  const { moving, burst, after } = await play(8, { settings: {}, burst: 300, seconds: 15 });
  const grown = (key: string, { before, after: end }: typeof burst) => end[key] - before[key];
  return [
    {
      name: "Changes of tier in 20 s from the start",
      unit: `, to ${moving.after.tier}`,
      value: moving.after.tier_changes,
      atMost: 2,
    },
    {
      name: "Late blocks in a burst of 300 sounds",
      unit: `of ${grown("blocks", burst)}`,
      value: grown("late_blocks", burst),
      atMost: 0,
    },
    { name: "Voices at its end", unit: "", value: burst.after.voices },
    {
      name: "Changes of tier in it and 15 s after",
      unit: `, to ${after.after.tier}`,
      value: grown("tier_changes", burst) + grown("tier_changes", after),
      atMost: 4,
    },
  ];
}
