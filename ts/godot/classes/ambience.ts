// EarshotAmbience: a stream, such as rain or wind, that arrives from the sky.
import { type BedCopy, bedsOf } from "../../acoustics/ambience/ambience-bed.ts";
import { amplitudeOfDb } from "../../acoustics/math/bands.ts";
import { type AudioStream, Engine, Node } from "../../bindings/generated/godot.ts";
import { extend } from "../../bindings/script-class.ts";
import { seededRandom } from "../../events/random.ts";
import { mayPlay, warnOfValue } from "../common/value-checks.ts";
import { IN_THE_WORLD, type PlaybackFlags, playsWhilePaused } from "../playback/playback-flags.ts";
import { Rain } from "../playback/rain.ts";
import { type Emitter, Sound } from "../playback/sound.ts";
import { DEFAULT_PARAMETERS, refusalOf } from "../playback/source-parameters.ts";
import { secondsOf } from "../playback/stream-info.ts";
import { type StreamInput, startStream } from "../playback/stream-input.ts";
import { runningRuntime, runtime } from "../runtime/runtime.ts";

/**
 * A shorter loop is played once, and not from several places in it, since the copies would be too alike. Chosen by
 * hand.
 */
const SHORTEST_STAGGERED_SECONDS = 0.5;
/** Where in the loop each copy starts: spread, and at no simple fractions, in case the loop repeats itself. */
const GOLDEN_SHARE = (Math.sqrt(5) - 1) / 2;

const NUMBERS = {
  volume_db: { usual: 0, like: "volume_db" },
  pitch_scale: { usual: 1, like: "pitch_scale" },
  drops_per_second: { usual: 12, like: "max_distance" },
  drop_volume_db: { usual: 0, like: "volume_db" },
  drop_distance: { usual: 8, like: "max_distance" },
} as const;

export interface EarshotAmbience extends Record<keyof typeof NUMBERS, number> {}

let seeds = 0;

// biome-ignore lint/suspicious/noUnsafeDeclarationMerging: the loop below defines those members.
export class EarshotAmbience extends extend(Node) {
  autoplay = false;
  bus = "Master";
  drop_stream: AudioStream | null = null;
  numbers = Object.fromEntries(Object.entries(NUMBERS).map(([name, { usual }]) => [name, usual as number]));
  /** Replaced, never edited, so that a sound can tell when it has changed. */
  parameters = DEFAULT_PARAMETERS;
  private audioStream: AudioStream | null = null;
  private sounds: Sound<StreamInput>[] = [];
  private rain?: Rain;
  private isHeld = false;

  get stream(): AudioStream | null {
    return this.audioStream;
  }
  set stream(stream: AudioStream | null) {
    this.stop();
    this.audioStream = stream;
  }

  get volume_linear(): number {
    return amplitudeOfDb(this.volume_db);
  }
  set volume_linear(amplitude: number) {
    this.volume_db = 20 * Math.log10(amplitude);
  }

  get playing(): boolean {
    return this.rain !== undefined && !this.isHeld;
  }
  set playing(isPlaying: boolean) {
    if (isPlaying) this.play(0);
    else this.stop();
  }

  get stream_paused(): boolean {
    return this.isHeld;
  }
  set stream_paused(isPaused: boolean) {
    this.isHeld = isPaused && this.rain !== undefined;
    for (const sound of this.sounds) sound.setPaused(isPaused);
  }

  play(fromSeconds: number): void {
    if (!mayPlay(this)) return;
    this.stop();
    const { stream } = this;
    if (!stream && !this.drop_stream) return;
    const [seconds, loopSeconds] = [secondsOf(stream), stream?.get_length() ?? 0];
    const beds = stream ? bedsOf(seconds === Infinity && loopSeconds >= SHORTEST_STAGGERED_SECONDS) : [];
    this.sounds = beds.flatMap((bed, index) => {
      const atSeconds =
        beds.length > 1 ? (fromSeconds + index * GOLDEN_SHARE * loopSeconds) % loopSeconds : fromSeconds;
      const input = stream && startStream(stream, atSeconds);
      return input ? new Sound(this.emitterOf(bed), input, seconds) : [];
    });
    this.rain = new Rain(seededRandom(seeds++));
    this.set_physics_process_internal(true);
  }

  stop(): void {
    for (const sound of this.sounds.splice(0)) sound.stop();
    this.rain = undefined;
    this.isHeld = false;
  }

  get_stream_playback(): unknown {
    return this.sounds[0]?.input.playback ?? null;
  }

  step(): void {
    if (!this.rain) this.set_physics_process_internal(false);
    const running = this.rain && runtime();
    if (!running) return;
    for (const sound of this.sounds) running.scheduler.start(sound);
    const { drop_stream: stream, drops_per_second: perSecond, drop_distance: reach, bus: busName } = this;
    if (stream && !this.isHeld) {
      const rainParameters = {
        stream,
        perSecond,
        reach,
        busName,
        volumeDb: this.volume_db + this.drop_volume_db,
        flags: this.flags(),
      };
      for (const position of this.rain?.fall(running, rainParameters, this.get_physics_process_delta_time()) ?? [])
        this.emit_signal("drop_landed", position);
    }
  }

  enteredTree(): void {
    if (Engine.is_editor_hint()) return;
    runtime();
    if (this.autoplay && !this.rain) this.play(0);
    this.followPause();
  }

  followPause(): void {
    this.stream_paused = !this.can_process();
    for (const sound of this.sounds) runningRuntime()?.voices.refreshFlags(sound);
  }

  release(): void {
    this.stop();
    this.audioStream = null;
    this.drop_stream = null;
  }

  /** It has no kind, so it takes no voice from the pool. */
  private flags(): PlaybackFlags {
    return { ...IN_THE_WORLD, kind: undefined, ignoresPause: playsWhilePaused(this) };
  }

  private emitterOf(bed: BedCopy[]): Emitter {
    const node = this;
    return {
      node,
      bed,
      get parameters() {
        return node.parameters;
      },
      get busName() {
        return node.bus;
      },
      flags: () => this.flags(),
      placement: () => undefined,
      soundEnded: () => {
        this.stop();
        this.emit_signal("finished");
      },
    };
  }
}

for (const [name, { like }] of Object.entries(NUMBERS)) {
  Object.defineProperty(EarshotAmbience.prototype, name, {
    get(this: EarshotAmbience) {
      return this.numbers[name];
    },
    set(this: EarshotAmbience, value: number) {
      const refusal = refusalOf(like, value);
      if (refusal) warnOfValue(this, name, value, refusal);
      else this.numbers[name] = value;
      this.parameters = { ...DEFAULT_PARAMETERS, volume_db: this.volume_db, pitch_scale: this.pitch_scale };
    },
  });
}
