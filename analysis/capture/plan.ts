// The timeline that project/range/capture.gd plays: every pair in free field, then every pair in the level.
import { distanceMetres, type Pair, type Piece, type Point, pairsOf, type Scenario } from "../scenario/scenario.ts";
import { FRAMES_PER_SECOND } from "./movie.ts";

export type Player = "earshot" | "stock";
export type OutputMode = "omni" | "headphones";

/** The clip: one sample, just past the first block, over which the stock player fades in. */
export const CLICK = { frame: 528, sample: 16384, amplitude: 0.5 } as const;

/** Frames for a new level or a moved listener to be noticed. */
const SETTLE_FRAMES = 3;
/** Past a response's expected end: the renderer's latency, and room for a decay that is too long to show. */
const SPARE_SECONDS = 0.15;
const SPARE_RING_SHARE = 0.1;
/** The direct sound peaks near 0.18 up to this distance. Further off it falls, since the reflections do not. */
const LEVEL_METRES = 4;
const UNIT_SIZE_PER_METRE = 0.5;

export interface PlannedShot {
  listenerFrame: number;
  frame: number;
  /** The response is over by this frame. */
  endFrame: number;
  source: Point;
  receiver: Point;
  unitSize: number;
}

export interface Plan {
  player: Player;
  settings: Record<string, string | number | boolean>;
  placement: Scenario["placement"];
  pieces: Piece[];
  click: typeof CLICK;
  levelFrame: number;
  lastFrame: number;
  shots: PlannedShot[];
}

export function planCapture(scenario: Scenario, player: Player, mode: OutputMode, ringSeconds: number): Plan {
  const { air, placement, pieces } = scenario;
  let now = 0;
  const schedule = (pair: Pair, echoSeconds: number): PlannedShot => {
    const metres = distanceMetres(pair);
    const seconds = metres / air.speedMetresPerSecond + echoSeconds * (1 + SPARE_RING_SHARE) + SPARE_SECONDS;
    const listenerFrame = now;
    const frame = listenerFrame + SETTLE_FRAMES;
    now = frame + Math.ceil(seconds * FRAMES_PER_SECOND);
    return {
      listenerFrame,
      frame,
      endFrame: now,
      source: pair.source.position,
      receiver: pair.receiver.position,
      unitSize: UNIT_SIZE_PER_METRE * Math.min(metres, LEVEL_METRES),
    };
  };
  const inFreeField = pairsOf(scenario).map((pair) => schedule(pair, 0));
  const levelFrame = now;
  now += SETTLE_FRAMES;
  const inLevel = pairsOf(scenario).map((pair) => schedule(pair, ringSeconds));
  const settings = {
    "earshot/output/mode": mode,
    "earshot/output/protection": false,
    "earshot/air/temperature_c": air.temperatureCelsius,
    "earshot/air/humidity_percent": air.humidityPercent,
    "earshot/air/speed_of_sound": air.speedMetresPerSecond,
  };
  const shots = [...inFreeField, ...inLevel];
  return { player, settings, placement, pieces, click: CLICK, levelFrame, lastFrame: now + 1, shots };
}
