// The scenes of `npm start`: a few of the test scenes that are quick to trace and easy to picture.
import { captureScenario } from "../capture/capture.ts";
import { peakShare } from "../reference/reference.ts";
import { type Scenario, selectPairs } from "../scenario/scenario.ts";
import type { TEST_SCENES } from "../scenario/test-scenes.ts";
import { frozenAt } from "../scenario/timeline.ts";
import type { Audio } from "../signal/audio.ts";
import { type Comparison, compareScenario, takeOptions } from "./compare.ts";

export interface FirstRunScene {
  name: (typeof TEST_SCENES)[number];
  title: string;
  /** What a game's player would notice. */
  point: string;
}

export const FIRST_RUN_SCENES: FirstRunScene[] = [
  { name: "bathroom", title: "A tiled bathroom", point: "Hard walls close by make a sound loud and bright." },
  { name: "hall", title: "A concrete hall", point: "A large room rings for seconds, and the treble dies first." },
  { name: "yard", title: "An open yard", point: "Outdoors nothing rings: the wall gives an echo, and it is gone." },
  { name: "club", title: "A club, from the street", point: "A brick wall lets only the bass out." },
];

export interface SceneResult {
  scene: FirstRunScene;
  /** Its takes are omni and stock. */
  comparison: Comparison;
  /** Of the comparison's first pair, to listen to. */
  onHeadphones: Audio;
}

/** Earshot is held to the scenario's own bounds. The addon must be built. */
export async function runScene(scene: FirstRunScene, scenario: Scenario): Promise<SceneResult> {
  const still = frozenAt(scenario);
  const comparison = await compareScenario(still, { takes: ["omni", "stock"] });
  const [first] = comparison.reference.echograms;
  const pair = selectPairs(still, { source: first.source.name, receiver: first.receiver.name });
  const [{ response }] = await captureScenario(pair, takeOptions("headphones"), [peakShare(first)]);
  return { scene, comparison, onHeadphones: response };
}
