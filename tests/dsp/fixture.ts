// The one fixture of the renderer's tests: a renderer stepped by hand, and tap tables written as plain objects.
import { readFileSync } from "node:fs";
import type { Audio } from "../../analysis/signal/audio.ts";
import { buildHrtf, loadNodeModule } from "../../support/build/cmake.ts";
import type { Kernels } from "../../ts/acoustics/kernels.ts";
import { scale, unit, vector } from "../../ts/acoustics/math/vector.ts";
import { envelopeOfDecays } from "../../ts/acoustics/reverb/envelope.ts";
import { newTable } from "../../ts/acoustics/tap-table.ts";
import { BLOCK_FRAMES } from "../../ts/shared/constants.ts";
import { OutputMode, Tap, TapTable } from "../../ts/shared/layouts.ts";

const TICK_SECONDS = 0.05;
export const RATES_HZ = [44100, 48000, 96000];

export type Triple = [number, number, number];
export type Mode = Exclude<keyof typeof OutputMode, "count">;
export const AHEAD: Triple = [0, 0, -1];
export const RIGHT: Triple = [1, 0, 0];
export const LEFT: Triple = [-1, 0, 0];

type Handle = object;

interface Native {
  createRenderer(rateHz: number, hrtf: Uint8Array): Handle;
  latencyFrames(renderer: Handle): number;
  openBus(renderer: Handle, bus: number): void;
  play(renderer: Handle, clip: Float32Array, table: Float64Array, bus: number, volume: number, delay: number): Handle;
  playGrowing(renderer: Handle, clip: Float32Array, table: Float64Array, delay: number, grownDelay: number): Handle;
  setMixBudget(renderer: Handle, taps: number, hrirs: number, timeShare: number): void;
  reportLoad(renderer: Handle, load: Float64Array): void;
  setListener(renderer: Handle, axes: Float32Array, mode: number, protection: number): void;
  collectVoices(renderer: Handle): void;
  renderBlock(renderer: Handle): void;
  readOutput(renderer: Handle, bus: number, block: Float32Array, pair: number): void;
  setVoiceBus(voice: Handle, bus: number): void;
  cutTails(renderer: Handle): void;
  publishTable(voice: Handle, table: Float64Array): void;
  setVoiceVolume(voice: Handle, volume: number): void;
  setVoicePitch(voice: Handle, pitch: number): void;
  setVoicePaused(voice: Handle, paused: number): void;
  setBusControls(renderer: Handle, bus: number, gain: number, isPaused: number, lowPassHz: number): void;
  makeLayers(fadeLevel: number): Handle;
  addLayer(layers: Handle, clip: Float32Array, atFrames: number, gain: number): void;
  playFlat(renderer: Handle, layers: Handle, table: Float64Array): Handle;
  stopVoice(voice: Handle): void;
  voiceState(voice: Handle): number;
  liveClips(): number;
  instructionSet(): number;
}

export const native = await loadNodeModule<Native>("dsp");
const kernels = await loadNodeModule<Kernels>("rays");
export const packedHrtf = new Uint8Array(readFileSync(await buildHrtf()));

export interface TapSpec {
  key?: number;
  delaySeconds?: number;
  delayRate?: number;
  direction?: Triple;
  gain?: number | Triple;
  ownHrir?: boolean;
}

export interface LateSpec {
  key?: number;
  seed?: number;
  place?: number;
  delaySeconds?: number;
  /** After that delay. */
  onsetSeconds?: number;
  direction?: Triple;
  directionalShare?: number;
  slopes: { energy: number | Triple; decaySeconds: number | Triple; onsetSeconds?: number; direction?: Triple }[];
}

export interface TableSpec {
  timeSeconds?: number;
  volumeCeiling?: number;
  rampSeconds?: number;
  onsetShare?: number;
  coastSeconds?: number;
  taps?: TapSpec[];
  late?: LateSpec;
}

export function perBand(value: number | Triple): Triple {
  return typeof value === "number" ? [value, value, value] : value;
}

function nodesOf(late: LateSpec): Float64Array {
  const decays = late.slopes.map(({ energy, decaySeconds, onsetSeconds, direction }) => ({
    energy: perBand(energy),
    decaySeconds: perBand(decaySeconds),
    onsetSeconds: onsetSeconds ?? late.onsetSeconds ?? 0,
    direction: scale(unit(vector(...(direction ?? late.direction ?? AHEAD))), late.directionalShare ?? 0),
  }));
  return envelopeOfDecays(kernels, decays, 1).nodes;
}

export function packTable({
  timeSeconds = 0,
  volumeCeiling = Infinity,
  rampSeconds = 0,
  onsetShare = 0,
  coastSeconds = 0,
  taps = [],
  late,
}: TableSpec): Float64Array {
  const table = newTable(taps.length, timeSeconds, late && nodesOf(late));
  table[TapTable.volumeCeiling] = volumeCeiling;
  table[TapTable.rampSeconds] = rampSeconds;
  table[TapTable.onsetShare] = onsetShare;
  table[TapTable.coastSeconds] = coastSeconds;
  table[TapTable.reverbKey] = late?.key ?? 0;
  table[TapTable.reverbSeed] = late?.seed ?? 0;
  table[TapTable.reverbPlace] = late?.place ?? 0;
  table[TapTable.reverbDelaySeconds] = late?.delaySeconds ?? 0;
  table[TapTable.reverbGain] = late ? 1 : 0;
  taps.forEach((tap, i) => {
    const packed = table.subarray(TapTable.taps + i * Tap.stride);
    packed[Tap.key] = tap.key ?? i;
    packed[Tap.delaySeconds] = tap.delaySeconds ?? 0.01;
    packed[Tap.delayRate] = tap.delayRate ?? 0;
    packed[Tap.ownHrir] = Number(tap.ownHrir ?? false);
    packed.set(tap.direction ?? AHEAD, Tap.direction);
    packed.set(perBand(tap.gain ?? 1), Tap.gain);
  });
  return table;
}

/** The axes of a head turned to the left. */
export function turnedLeft(radians: number): number[] {
  const [cosine, sine] = [Math.cos(radians), Math.sin(radians)];
  return [cosine, 0, -sine, 0, 1, 0, sine, 0, cosine];
}

export interface Listener {
  mode: Mode;
  axes: number[];
  protection: boolean;
}

export type RigOptions = Partial<Listener> & { rateHz?: number; pairs?: number; hrtf?: Uint8Array };

export class Rig {
  readonly rateHz: number;
  readonly renderer: Handle;
  readonly latencyFrames: number;
  private listener: Listener = { mode: "omni", axes: turnedLeft(0), protection: false };
  private frames = 0;
  private readonly pairs: number;

  constructor({ rateHz = 48000, pairs = 1, hrtf = packedHrtf, ...listener }: RigOptions = {}) {
    this.pairs = pairs;
    this.rateHz = rateHz;
    this.renderer = native.createRenderer(rateHz, hrtf);
    this.latencyFrames = native.latencyFrames(this.renderer);
    native.openBus(this.renderer, 0);
    this.listen(listener);
  }

  listen(changes: Partial<Listener>): void {
    this.listener = { ...this.listener, ...changes };
    const { axes, mode, protection } = this.listener;
    native.setListener(this.renderer, Float32Array.from(axes), OutputMode[mode], Number(protection));
  }

  play(clip: Float32Array, table: TableSpec, { bus = 0, volume = 1, maxDelaySeconds = 1 } = {}): Handle {
    return native.play(this.renderer, clip, packTable(table), bus, volume, maxDelaySeconds);
  }

  /** The sum of `buses`, in whole blocks. `beforeBlock` is told the time since the rig was made. */
  render(seconds: number, beforeBlock?: (nowSeconds: number) => void, buses = [0]): Audio {
    const frames = Math.ceil((seconds * this.rateHz) / BLOCK_FRAMES) * BLOCK_FRAMES;
    const channels = Array.from({ length: 2 * this.pairs }, () => new Float32Array(frames));
    const block = new Float32Array(2 * BLOCK_FRAMES);
    for (let first = 0; first < frames; first += BLOCK_FRAMES, this.frames += BLOCK_FRAMES) {
      beforeBlock?.(this.frames / this.rateHz);
      native.renderBlock(this.renderer);
      for (const bus of buses) {
        for (let pair = 0; pair < this.pairs; pair++) {
          native.readOutput(this.renderer, bus, block, pair);
          for (let i = 0; i < block.length; i++) channels[2 * pair + (i & 1)][first + (i >> 1)] += block[i];
        }
      }
    }
    return { rateHz: this.rateHz, channels };
  }

  /** The response to a unit impulse. */
  shoot(table: TableSpec, seconds = 0.1): Audio {
    this.play(Float32Array.of(1), table);
    return this.render(seconds);
  }

  tone(hz: number, seconds: number, amplitude = 1): Float32Array {
    const step = (2 * Math.PI * hz) / this.rateHz;
    return Float32Array.from({ length: seconds * this.rateHz }, (_, i) => amplitude * Math.sin(step * i));
  }
}

/** For `Rig.render`: publishes `tableAt` of every 20 Hz tick, each arriving as much later as `lagSeconds` says. */
export function ticking(voice: Handle, tableAt: (seconds: number) => TableSpec, lagSeconds = () => 0) {
  let tick = 1;
  let dueSeconds = TICK_SECONDS + lagSeconds();
  return (nowSeconds: number) => {
    for (; dueSeconds <= nowSeconds; dueSeconds = ++tick * TICK_SECONDS + lagSeconds()) {
      const timeSeconds = tick * TICK_SECONDS;
      native.publishTable(voice, packTable({ timeSeconds, ...tableAt(timeSeconds) }));
    }
  };
}

/** For `Rig.render`: does something once. */
export function at(seconds: number, action: () => void) {
  let isDone = false;
  return (nowSeconds: number) => {
    if (!isDone && nowSeconds >= seconds) action();
    isDone = nowSeconds >= seconds;
  };
}
