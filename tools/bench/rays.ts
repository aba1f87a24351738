// The ray kernels beside Embree 4.

import { buildTarget } from "../../support/build/cmake.ts";
import { runChecked } from "../../support/process.ts";
import { progress } from "../../support/progress.ts";
import { sysrootCommand } from "../../support/setup/sysroot.ts";
import { fetchEmbree } from "./embree.ts";
import type { Figure } from "./figure.ts";
import { writeHall } from "./hall.ts";
import { medianOf } from "./quantile.ts";

export const HALL_TRIANGLES = 100_000;

type Round = Record<
  "embreeBuildMs" | "treeMs" | "meshMs" | "embreeRaysMs" | "raysMs" | "lateOneMs" | "lateManyMs",
  number
>;

interface Timings {
  embreeVersion: number;
  triangles: number;
  rayCount: number;
  rounds: Round[];
}

async function runRays(roundCount: number): Promise<Timings> {
  const { program, args } = sysrootCommand(await fetchEmbree(), await buildTarget("bench-rays"));
  return JSON.parse(await runChecked(program, [...args, writeHall(HALL_TRIANGLES), `${roundCount}`]));
}

/** For figures that are taken elsewhere, to be held against what Embree does at that moment. */
export async function embreeMsFor(rays: number): Promise<number> {
  const { rounds, rayCount } = await runRays(3);
  return (medianOf(rounds, (round) => round.embreeRaysMs) * rays) / rayCount;
}

export async function timeRays(): Promise<Figure[]> {
  progress("Timing rays beside Embree");
  const { embreeVersion, triangles, rayCount, rounds } = await runRays(11);
  const version = `${Math.floor(embreeVersion / 10000)}.${Math.floor(embreeVersion / 100) % 100}`;
  return [
    {
      name: `Embree ${version}: diffuse rays among ${triangles} triangles`,
      unit: "million/s",
      value: medianOf(rounds, (it) => rayCount / it.embreeRaysMs / 1000),
    },
    {
      name: "Closest-hit diffuse rays",
      unit: "× Embree's rate",
      value: medianOf(rounds, (it) => it.embreeRaysMs / it.raysMs),
      atLeast: 0.75,
    },
    { name: "Embree's build", unit: "ms", value: medianOf(rounds, (it) => it.embreeBuildMs) },
    {
      name: "BVH build",
      unit: "× Embree's time",
      value: medianOf(rounds, (it) => it.treeMs / it.embreeBuildMs),
      atMost: 3,
    },
    {
      name: "The whole mesh, with its surfaces and edges",
      unit: "× Embree's time",
      value: medianOf(rounds, (it) => it.meshMs / it.embreeBuildMs),
    },
    {
      name: "Late field, 32 sources, 4,096 rays × 16 bounces",
      unit: "ms",
      value: medianOf(rounds, (it) => it.lateManyMs),
    },
    {
      name: "The same against those rays alone",
      unit: "× Embree's time",
      value: medianOf(rounds, (it) => it.lateManyMs / it.embreeRaysMs),
      atMost: 2.5,
    },
    {
      name: "The same against one source",
      unit: "×",
      value: medianOf(rounds, (it) => it.lateManyMs / it.lateOneMs),
      atMost: 1.5,
    },
  ];
}
