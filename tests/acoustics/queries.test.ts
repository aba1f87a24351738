import { expect, test } from "vitest";
import { airAbsorption } from "../../ts/acoustics/air.ts";
import { DEFAULT_TRAITS, type SourceTraits } from "../../ts/acoustics/conditions.ts";
import { hearPath } from "../../ts/acoustics/queries.ts";
import { TapTable } from "../../ts/shared/layouts.ts";
import { type Material, PRESETS } from "../../ts/shared/materials.ts";
import { seededRandom } from "../../ts/sounds/random.ts";
import { at, energyDb, MEASURING, Studio, type Triple } from "./studio.ts";

type Between = (least: number, most: number) => number;
/** Returns a source and a listener. */
type Layout = (studio: Studio, made: Material, between: Between) => [Triple, Triple];

const twoRooms =
  (hasDoor: boolean): Layout =>
  (studio, made, between) => {
    const [width, depth] = [between(4, 9), between(4, 9)];
    const door = between(0.5, depth - 1.5);
    studio.room([-width, 0, 0], [width, 3, depth], made);
    if (hasDoor) studio.wallWithDoor([-0.1, 0, 0], [0.1, 3, depth], [door, door + 1], 2.1, made);
    else studio.box([-0.1, 0, 0], [0.1, 3, depth], made);
    return [
      [-between(0.3, width - 0.2), between(0.05, 2), between(0.2, depth - 0.2)],
      [between(0.4, width - 0.3), 1.6, between(0.3, depth - 0.3)],
    ];
  };

const oneRoom: Layout = (studio, made, between) => {
  const [width, depth] = [between(4, 25), between(4, 15)];
  studio.room([0, 0, 0], [width, between(2.5, 6), depth], made);
  const anywhere = (height: number): Triple => [between(0.3, width - 0.3), height, between(0.3, depth - 0.3)];
  return [anywhere(between(0.05, 2)), anywhere(1.6)];
};

/** The query's level against that of the settled sound. */
function missDb(layout: Layout, seed: number, traits: SourceTraits, volume: number): number {
  const random = seededRandom(seed);
  const studio = new Studio({ airPerMetre: airAbsorption(20, 50) });
  const made = [PRESETS.generic, PRESETS.plaster, PRESETS.concrete][seed % 3];
  const [source, listener] = layout(studio, made, (least, most) => least + (most - least) * random());
  studio.listener = listener;
  const heard = studio.play(source, traits);
  studio.tick(2);
  const played = heard.totalEnergy(1) * Math.min(volume, heard.table[TapTable.volumeCeiling]) ** 2;
  const clock = { seconds: 0, sincePhysicsSeconds: 0 };
  const scene = studio.director.sceneElsewhere({ clock, stage: studio.geometry.stage(), listener: at(listener) });
  const pose = { position: at(source), forwards: at([0, 0, -1]) };
  const { directEnergy, reverberantEnergy } = hearPath(scene, { pose, traits, volume, withReverb: true });
  return energyDb((directEnergy[1] + reverberantEnergy[1]) / played);
}

const cone = { halfAngleRadians: Math.PI / 4, gain: [0.7, 0.5, 0.25] as Triple };

test.for([
  ["in one room", oneRoom],
  ["through a doorway", twoRooms(true)],
  ["through a wall", twoRooms(false)],
] as [string, Layout][])("a query is within 3 dB of what is played %s, seeds 1 to 9", ([, layout]) => {
  for (let seed = 1; seed <= 9; seed++) {
    expect(Math.abs(missDb(layout, seed, MEASURING, 1)), `a point, seed ${seed}`).toBeLessThan(3);
    const adopted = { ...DEFAULT_TRAITS, cone, roomGainLimit: 3 };
    expect(Math.abs(missDb(layout, seed, adopted, seed / 6)), `a player, seed ${seed}`).toBeLessThan(3);
  }
});
