// A quick estimate of a scenario's decay time, which sets the length of its captures.
import { OCTAVE_CENTRES_HZ } from "../../ts/shared/constants.ts";
import type { Scenario } from "../scenario/scenario.ts";
import { seededRandom } from "../signal/random.ts";
import { addRows } from "../signal/series.ts";
import { RayTracer, type Segment } from "./ray-walk.ts";
import { Surfaces } from "./surfaces.ts";
import { mediaOf, traceGeometryOf } from "./trace-input.ts";
import { STEP_METRES } from "./weight-window.ts";

/** Few rounds of few rays, chosen by hand: a capture has time to spare, so a rough estimate will do. */
const ROUNDS = 4;
const RAYS_PER_ROUND = 128;
/** 60 dB down. */
const DECAYED_ENERGY = 1e-6;
/** A ray with this much left when it leaves a surface may be heard as an echo from there. Chosen by hand. */
const ECHO_ENERGY = 0.01;

/** Roughly how long the sound of any source, in any band, takes to fall by 60 dB or to send its last echo. */
export function estimateDecaySeconds(scenario: Scenario): number {
  const surfaces = new Surfaces(traceGeometryOf(scenario));
  const media = mediaOf(scenario, OCTAVE_CENTRES_HZ);
  const receivers = scenario.receivers.map(({ position }) => surfaces.local(position));
  let longestMetres = 0;
  const noteEcho = ({ ray, energy, weight, travelledMetres }: Segment) => {
    if (energy[0] * weight[0] < ECHO_ENERGY) return;
    for (const receiver of receivers)
      longestMetres = Math.max(longestMetres, travelledMetres + ray.origin.distanceTo(receiver));
  };
  for (const { position } of scenario.sources) {
    let [carried, meanEnergy]: Float64Array[] = [new Float64Array(), new Float64Array()];
    for (let round = 1; round <= ROUNDS; round++) {
      const tracer = new RayTracer(surfaces, media, seededRandom(round), { meanEnergy, splits: true });
      tracer.emit(surfaces.local(position), RAYS_PER_ROUND, noteEcho);
      carried = addRows([carried, tracer.carried()]);
      meanEnergy = carried.map((energy) => energy / (round * RAYS_PER_ROUND));
    }
    const metresAt = (index: number) => STEP_METRES * Math.floor(index / media.length);
    const last = meanEnergy.findLastIndex(
      (energy, i) => energy * Math.exp(-media[i % media.length].airPerMetre * metresAt(i)) > DECAYED_ENERGY,
    );
    longestMetres = Math.max(longestMetres, metresAt(last) + STEP_METRES);
  }
  return longestMetres / scenario.air.speedMetresPerSecond;
}
