// What the renderer is told of a source's late reverb, by either engine.
import type { BandValues } from "../../shared/materials.ts";
import type { Vector } from "../math/vector.ts";
import type { DecayFit } from "./decay-fit.ts";

export interface LateReverb {
  energy: BandValues;
  fits: DecayFit[];
  /** After sound could arrive in a straight line. */
  onsetSeconds: number;
  /** Its length is the directional share. */
  direction: Vector;
}
