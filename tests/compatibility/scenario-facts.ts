// What a scenario is read as. The facts have names of their own, so the fields of `Scenario` are free to change.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import type { Piece, Scenario } from "../../analysis/scenario/scenario.ts";
import { type Facts, flatten } from "./facts.ts";

type Material = Piece["material"];

const materialOf = (material?: Material) =>
  material && {
    absorption: material.absorption,
    scattering: material.scattering,
    loss: material.transmissionLossDb,
    thickness: material.thicknessMetres,
    by_band: material.given && [
      material.given.absorption,
      material.given.scattering,
      material.given.transmissionLossDb,
    ],
  };

/** Godot may give a scene's triangles in any order. */
function extentOf(corners: number[]): number[] {
  const axes = [0, 1, 2].map((axis) => corners.filter((_, i) => i % 3 === axis));
  return [...axes.map((values) => Math.min(...values)), ...axes.map((values) => Math.max(...values))];
}

function shapeOf(piece: Piece, isOfScene: boolean) {
  if (piece.kind === "box") return { box: [...piece.min, ...piece.max] };
  if (piece.kind === "mesh") return isOfScene ? { extent: extentOf(piece.corners) } : { corners: piece.corners };
  return {
    grid: [...piece.min, piece.cellMetres, ...piece.counts],
    materials: piece.materials.map(materialOf),
    edits: piece.edits.map((edit) => [edit.shape, [...edit.min, ...edit.max], edit.id, edit.atSeconds]),
  };
}

function contentOf(scenario: Scenario) {
  const { air, tolerances, placement } = scenario;
  const places = (spots: Scenario["sources"]) => spots.map(({ name, position }) => [name, position]);
  return {
    name: scenario.name,
    description: scenario.description,
    pieces: scenario.pieces.map((piece) => ({
      ...shapeOf(piece, scenario.level !== undefined),
      material: materialOf(piece.material),
      group: piece.group && [piece.group.name, piece.group.isAnimatable, piece.group.hinge],
    })),
    authored: scenario.authored.map((it) => [it.kind, it.centre, it.size, it.turnDegrees, materialOf(it.material)]),
    placement: [...placement.rotation, ...placement.offset],
    air: [air.temperatureCelsius, air.humidityPercent, air.speedMetresPerSecond],
    sources: places(scenario.sources),
    receivers: places(scenario.receivers),
    motion: [...scenario.motion].map(([name, keys]) => [
      name,
      keys.map((key) => [key.atSeconds, key.jumps, key.position, key.move, key.turnDegrees, key.isPresent]),
    ]),
    settings: scenario.settings.map(({ atSeconds, values }) => [atSeconds, values]),
    shots: scenario.shots.map(({ name, atSeconds }) => [name, atSeconds]),
    tolerances: [tolerances.lateDecayPercent, tolerances.reflectedDb, tolerances.headphonesReflectedDb],
    compares_responses: scenario.comparesResponses,
    takes: scenario.takes,
    checks: scenario.checks,
    bands_hz: scenario.bandsHz,
    measured: scenario.measured.map(({ source, receiver, figures }) => [source, receiver, figures]),
  };
}

export const scenarioFiles = (folder: string) => readdirSync(folder).filter((file) => file.endsWith(".json"));

export async function scenarioFacts(folder: string, open: (file: string) => Promise<Scenario>): Promise<Facts> {
  const facts: Facts = {};
  for (const file of scenarioFiles(folder))
    Object.assign(facts, flatten(file, contentOf(await open(join(folder, file)))));
  // A later version may give a value to what the release left empty.
  return Object.fromEntries(Object.entries(facts).filter(([, text]) => text !== "undefined"));
}
