// Lets an ambience's drops fall, each as a short sound in the level.

import { findDrop } from "../../acoustics/ambience/rain-drops.ts";
import type { Vector } from "../../acoustics/math/vector.ts";
import type { AudioStream } from "../../bindings/generated/godot.ts";
import { warnOnce } from "../../bindings/log.ts";
import { native } from "../../bindings/native.ts";
import { nudge, type Random } from "../../events/random.ts";
import { levelSpace } from "../common/level-space.ts";
import type { Runtime } from "../runtime/runtime.ts";
import { placementOf } from "./nodeless-sounds.ts";
import type { PlaybackFlags } from "./playback-flags.ts";
import { Sound } from "./sound.ts";
import { DEFAULT_PARAMETERS } from "./source-parameters.ts";
import { secondsOf } from "./stream-info.ts";
import { startStream } from "./stream-input.ts";

export interface RainParameters {
  stream: AudioStream;
  perSecond: number;
  /** In the game's units, not metres. */
  reach: number;
  volumeDb: number;
  busName: string;
  flags: PlaybackFlags;
}

/** Drops that sound at once. Chosen by hand: each takes a voice outside the budget, and fewer thin out heavy rain. */
const MAX_SOUNDING = 16;
/** Chosen by hand: each try casts rays, and fewer lose drops after a long frame. */
const MAX_TRIES_PER_STEP = 3;
/** How much drops differ, either way. Chosen by hand: less makes one recording repeat audibly. */
const DROP_VARIATION = { decibels: 3, pitch: 0.08 };
/** A drop's source radius. Chosen by hand: small, so that it stays on one side of a pane. */
const DROP_METRES = 0.02;

export class Rain {
  private sounding = 0;
  /** In tries. The waits between drops are exponential, as between any independent events. */
  private untilNext = 0;

  constructor(private readonly random: Random) {}

  /** Returns where drops have landed, in units. */
  fall(running: Runtime, rainParameters: RainParameters, seconds: number): Vector[] {
    this.untilNext = Math.max(this.untilNext - rainParameters.perSecond * seconds, -MAX_TRIES_PER_STEP);
    const landed: Vector[] = [];
    for (; this.untilNext < 0; this.untilNext -= Math.log(1 - this.random())) {
      const position =
        this.sounding < MAX_SOUNDING && running.scheduler.hasTimeToStart(false) && this.drop(running, rainParameters);
      if (position) landed.push(position);
    }
    return landed;
  }

  private drop(running: Runtime, { stream, reach, volumeDb, busName, flags }: RainParameters): Vector | undefined {
    const { random } = this;
    const unitsPerMetre = running.settings.units_per_metre;
    const rayCaster = running.listenerPose.node && running.acoustics.rayCaster();
    const drop = rayCaster && findDrop(native, rayCaster, running.listenerPose.position, reach / unitsPerMetre, random);
    if (!drop) return undefined;
    const seconds = secondsOf(stream);
    if (seconds === Infinity)
      warnOnce("The drop_stream of an EarshotAmbience loops or has no end, so it is not played.");
    const input = seconds < Infinity && startStream(stream, 0);
    if (!input) return undefined;
    const parameters = {
      ...DEFAULT_PARAMETERS,
      volume_db: volumeDb + drop.gainDb + nudge(random, DROP_VARIATION.decibels),
      pitch_scale: 1 + nudge(random, DROP_VARIATION.pitch),
      unit_size: unitsPerMetre,
      source_radius: DROP_METRES,
    };
    const position = levelSpace.pointInGame(drop.point, unitsPerMetre);
    const soundEnded = () => this.sounding--;
    this.sounding++;
    const emitter = {
      parameters,
      busName,
      isMinor: true,
      flags: () => flags,
      placement: placementOf(position),
      soundEnded,
    };
    running.scheduler.startAtOnce(new Sound(emitter, input, seconds));
    return position;
  }
}
