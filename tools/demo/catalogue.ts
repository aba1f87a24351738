// Every sound of the demo. All are dry, since the room is Earshot's to add.
import { type Random, seededRandom } from "../../analysis/signal/random.ts";
import { bell, crystal, menuMove, menuSelect } from "./sounds/chimes.ts";
import { club } from "./sounds/club.ts";
import {
  ballBounce,
  dig,
  doorClose,
  doorOpen,
  impact,
  impactOnMetal,
  impactOnSoft,
  impactOnWood,
  shot,
} from "./sounds/impacts.ts";
import { clock, engine } from "./sounds/machines.ts";
import { organ } from "./sounds/organ.ts";
import { radio } from "./sounds/radio.ts";
import { GROUNDS, jump, land, step } from "./sounds/steps.ts";
import { shout } from "./sounds/voice.ts";
import { fountain, splash, underwater } from "./sounds/water.ts";
import { rain, raindrop, wind } from "./sounds/weather.ts";
import type { Samples } from "./synth/samples.ts";

export interface DemoSound {
  /** Of its file. */
  name: string;
  /** The names of the files that replace it, the most specific first. */
  replaceableAs: string[];
  loops: boolean;
  /** The RMS level of its loudest 400 ms, unless its peak would then be too high. */
  levelDb: number;
  synthesise(): Samples;
}

type Recipe = (random: Random) => Samples;

function single(name: string, recipe: Recipe, levelDb: number, groups: string[] = []): DemoSound {
  const synthesise = () => recipe(seededRandom(...Buffer.from(name)));
  return { name, replaceableAs: [name, ...groups], loops: false, levelDb, synthesise };
}

function loop(name: string, recipe: Recipe, levelDb: number): DemoSound {
  return { ...single(name, recipe, levelDb), loops: true };
}

function versions(name: string, count: number, recipe: Recipe, levelDb: number, groups: string[] = []): DemoSound[] {
  return Array.from({ length: count }, (_, i) => single(`${name}_${i + 1}`, recipe, levelDb, [name, ...groups]));
}

export const SOUNDS: DemoSound[] = [
  loop("radio", radio, -18),
  loop("club", club, -15),
  loop("organ", organ, -17),
  loop("engine", engine, -17),
  loop("crystal_low", crystal("D3"), -19),
  loop("crystal_mid", crystal("A3"), -20),
  loop("crystal_high", crystal("F#4"), -22),
  loop("fountain", fountain, -22),
  loop("underwater", underwater, -22),
  loop("rain", rain, -24),
  loop("wind", wind, -22),
  loop("clock", clock, -29),
  single("raindrop", raindrop, -36),
  ...versions("shot", 4, shot, -18),
  ...versions("shout", 1, shout, -12),
  ...versions("impact", 4, impact, -28),
  ...versions("impact_metal", 3, impactOnMetal, -27, ["impact"]),
  ...versions("impact_wood", 3, impactOnWood, -27, ["impact"]),
  ...versions("impact_soft", 3, impactOnSoft, -30, ["impact"]),
  ...versions("dig", 3, dig, -23),
  ...versions("ball_bounce", 3, ballBounce, -24),
  ...versions("jump", 2, jump, -30),
  ...versions("land", 2, land, -26),
  ...versions("splash", 3, splash, -21),
  ...versions("door_open", 2, doorOpen, -28),
  ...versions("door_close", 2, doorClose, -24),
  ...versions("menu_move", 1, menuMove, -32),
  ...versions("menu_select", 1, menuSelect, -25),
  ...versions("bell", 2, bell, -17),
  ...Object.entries(GROUNDS).flatMap(([name, ground]) =>
    name === "concrete"
      ? versions("step", 4, step(ground), -30, ["footstep"])
      : versions(`step_${name}`, 4, step(ground), -30, ["step", "footstep"]),
  ),
];
