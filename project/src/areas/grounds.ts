// The lawn, the trees and the hedge round the campus. Built last: it takes the ground that the areas have left.
import { type Box, grown, hashNoise, spaced, spanning, standing, without } from "../building/boxes.ts";
import { FINISH, painted } from "../building/finishes.ts";
import { tree } from "../building/props.ts";
import type { Site } from "../building/site.ts";

const CAMPUS: Box = [-56, 0, -64, 108, 2.2, 38];

const TREES = [
  [-14, -7],
  [14, -7.5],
  [-15, 12],
  [14.5, 9],
  [-24, 12],
  [-22, -12],
  [-34, -11],
  [-38, -2],
  [-49, 0],
  [-50, 11],
  [-50, -20],
  [-17, -36],
  [-18, -48],
  [-32, -46],
  [-47, -48],
  [14, -24],
  [15, -38],
  [23, -37],
  [31, -38],
  [38, -33],
  [18, -52],
  [36, -50],
  [60, -46],
  [82, -45],
  [98, -44],
  [41, 4],
  [50, 2],
  [62, 3],
  [80, 1],
  [94, -6],
  [70, 18],
  [92, 20],
];

function hills(site: Site): void {
  const far = painted(FINISH.grass, "#5c8a63");
  for (const piece of without(spanning(grown(CAMPUS, [220, 0, 220]), 1, -0.5, 0), [grown(CAMPUS, [0, 1, 0])]))
    site.decorate(piece, far);
  for (const turn of spaced(0, 2 * Math.PI * (17 / 18), 18)) {
    // The cliff stands due east.
    if (Math.cos(turn) > 0.9) continue;
    const height = 24 + 40 * hashNoise(turn, 1);
    site.decorate(
      standing([26 + 190 * Math.cos(turn), -height / 2, -13 + 160 * Math.sin(turn)], [110, height, 110]),
      { ...far, grain: 0 },
      "ball",
    );
  }
}

export function buildGrounds(site: Site): void {
  site.pave(CAMPUS, FINISH.grass);
  for (const [x, z] of TREES) tree(site, x, z);
  for (const hedge of without(grown(CAMPUS, [1, 0, 1]), [CAMPUS])) {
    site.solid(hedge, FINISH.leaves);
    site.addInvisibleSolid(spanning(hedge, 1, CAMPUS[4], 30), { ...FINISH.leaves, preset: "none" });
  }
  hills(site);
}
