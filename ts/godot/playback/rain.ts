// Lets an ambience's drops fall, each as a short sound in the level.
import { findDrop } from "../../acoustics/ambience/rain-drops.ts";
import { scale, type Vector } from "../../acoustics/math/vector.ts";
import type { AudioStream } from "../../bindings/generated/godot.ts";
import { warnOnce } from "../../bindings/log.ts";
import { native } from "../../bindings/native.ts";
import { nudge, type Random } from "../../events/random.ts";
import type { Runtime } from "../runtime/runtime.ts";
import { placementOf } from "./nodeless-sounds.ts";
import type { Manner } from "./playback-flags.ts";
import { Sound } from "./sound.ts";
import { DEFAULT_CHARACTER } from "./source-parameters.ts";
import { secondsOf } from "./stream-info.ts";
import { startStream } from "./stream-input.ts";

export interface Shower {
  stream: AudioStream;
  perSecond: number;
  /** In units. */
  reach: number;
  volumeDb: number;
  busName: string;
  manner: Manner;
}

const MOST_SOUNDING = 16;
const MOST_TRIES_A_STEP = 3;
const NUDGE = { decibels: 3, pitch: 0.08 };
const DROP_METRES = 0.02;

export class Rain {
  private sounding = 0;
  /** In tries. The waits between drops are exponential, as between any independent events. */
  private untilNext = 0;

  constructor(private readonly random: Random) {}

  /** Returns where drops have landed, in units. */
  fall(running: Runtime, shower: Shower, seconds: number): Vector[] {
    this.untilNext = Math.max(this.untilNext - shower.perSecond * seconds, -MOST_TRIES_A_STEP);
    const landed: Vector[] = [];
    for (; this.untilNext < 0; this.untilNext -= Math.log(1 - this.random())) {
      const position =
        this.sounding < MOST_SOUNDING && running.scheduler.hasTimeToStart(false) && this.drop(running, shower);
      if (position) landed.push(position);
    }
    return landed;
  }

  private drop(running: Runtime, { stream, reach, volumeDb, busName, manner }: Shower): Vector | undefined {
    const { random } = this;
    const unitsPerMetre = running.settings.units_per_metre;
    const space = running.ears.node && running.acoustics.space();
    const drop = space && findDrop(native, space, running.ears.position, reach / unitsPerMetre, random);
    if (!drop) return undefined;
    const seconds = secondsOf(stream);
    if (seconds === Infinity)
      warnOnce("The drop_stream of an EarshotAmbience loops or has no end, so it is not played.");
    const input = seconds < Infinity && startStream(stream, 0);
    if (!input) return undefined;
    const character = {
      ...DEFAULT_CHARACTER,
      volume_db: volumeDb + drop.gainDb + nudge(random, NUDGE.decibels),
      pitch_scale: 1 + nudge(random, NUDGE.pitch),
      unit_size: unitsPerMetre,
      source_radius: DROP_METRES,
    };
    const position = scale(drop.point, unitsPerMetre);
    const soundEnded = () => this.sounding--;
    this.sounding++;
    const emitter = {
      character,
      busName,
      isSlight: true,
      manner: () => manner,
      placement: placementOf(position),
      soundEnded,
    };
    running.scheduler.startAtOnce(new Sound(emitter, input, seconds));
    return position;
  }
}
