// Keeps each of the renderer's voices in step with its sound, until its reflections and its tail have played.

import { LONGEST_BED_DELAY_SECONDS } from "../../acoustics/ambience/ambience-bed.ts";
import { amplitudeOfDb } from "../../acoustics/math/bands.ts";
import type { Solution } from "../../acoustics/source.ts";
import { newTable } from "../../acoustics/tap-table.ts";
import { Node3D } from "../../bindings/generated/godot.ts";
import { warnOnce } from "../../bindings/log.ts";
import { type NativeVoice, native, type VoiceInput } from "../../bindings/native.ts";
import type { InstanceId } from "../../bindings/values.ts";
import { TapTable, VoiceState } from "../../shared/layouts.ts";
import type { Kind } from "../../shared/sound-kinds.ts";
import { isInTree } from "../common/nodes.ts";
import type { Output } from "../mixer/output.ts";
import type { Emitter, Sound } from "./sound.ts";
import type { SourceParameters } from "./source-parameters.ts";
import { nameOf, type SolveContext, type Sources } from "./sources.ts";
import { Tails } from "./tails.ts";

interface LiveVoice {
  voice: NativeVoice;
  /** Undefined once the sound has given up this voice, which then only has reflections left to play. */
  sound?: Sound;
  /** From then on: the source that those go on following. */
  sourceId?: number;
  /** Its index in the `VoiceArrays`. */
  index: number;
  /** What the voice was last told. */
  appliedParameters?: SourceParameters;
  busName?: string;
  /** Stands in for the Doppler effect while travel time is off. */
  pitchFactor: number;
}

interface VoiceArrays {
  entries: LiveVoice[];
  voices: NativeVoice[];
  states: Uint8Array;
  /** 1 for a voice that needs nothing for as long as it plays. */
  isSettled: Uint8Array;
}

/**
 * Room for reflections in a new voice's delay line, which grows as the sound moves away. Chosen by hand: each second
 * takes 384 kB at 48 kHz, and less makes lines grow more often.
 */
const DELAY_HEADROOM_SECONDS = 0.45;
/** Nearly 7 km at 343 m/s. Chosen by hand, to bound a delay line's memory. */
const MAX_DELAY_SECONDS = 20;
/** Smooths the Doppler pitch between ticks: one tick at 20 Hz. Less gives steps, and more lags. */
const PITCH_EASING_SECONDS = 0.05;
/** A voice runs on for about this long while a pause fades its bus out, so shorter delays have drained by then. */
const FREEZING_SECONDS = 0.1;

/** The kinds of the highest ranks, which are few and are listened to. Each reverb of its own costs about three voices. */
const PROMINENT_KINDS: (Kind | undefined)[] = ["voice", "explosion"];

function warnOfSamples(emitter: Emitter): void {
  const cure = "Look for a division by zero where they are made.";
  warnOnce(`${nameOf(emitter)}: its stream has samples that are not finite, which are played as silence. ${cure}`);
}

export class Voices {
  private readonly live = new Set<LiveVoice>();
  private readonly tails: Tails;
  private readonly bySound = new Map<Sound, LiveVoice>();
  /** The paths of those that gave up their voices while paused. Solving them all again would hold the frame. */
  private readonly kept = new WeakMap<Sound, Solution & { stillHolds(): boolean }>();
  /** The same data as arrays, for native code. Undefined after a change. */
  private arrays?: VoiceArrays;
  /** Of the listener. */
  private worldId?: InstanceId;
  /** The renderer's, when the voices were last polled. */
  private changeCount = -1;
  private isPaused = false;
  private speed = 1;

  constructor(
    private readonly sources: Sources,
    private readonly output: Output,
  ) {
    this.tails = new Tails(sources);
  }

  /** Not counting those that have only their tails left. */
  get count(): number {
    return this.live.size;
  }

  get sounds(): Iterable<Sound> {
    return this.bySound.keys();
  }

  /** Whether it has been paused, and can go on with the paths that it had. */
  keepsPathsOf(sound: Sound): boolean {
    return this.kept.get(sound)?.stillHolds() ?? false;
  }

  /** With no `solveContext` and none kept, it has no paths until the next tick. One that is held may have the probe's. */
  start(sound: Sound, solveContext: (() => SolveContext) | undefined, hold?: { byProbe?: SolveContext }): void {
    const { emitter } = sound;
    if (!emitter) return;
    const bus = this.output.openBus(sound.areaBus ?? emitter.busName, sound.flags);
    const kept = sound.isResuming && this.keepsPathsOf(sound) ? this.kept.get(sound) : undefined;
    this.kept.delete(sound);
    sound.input.connect((input) => {
      if (kept) {
        this.open(sound, emitter, { ...input, bus }, kept);
        this.sources.join(sound);
      } else if (solveContext && sound.flags.isInRoom) {
        this.sources.start(sound, solveContext(), (first) => this.open(sound, emitter, { ...input, bus }, first));
      } else {
        const table = newTable(0, 0);
        table[TapTable.reverbDelaySeconds] = this.sources.travelSeconds(emitter);
        const probed = hold?.byProbe && this.sources.probe(sound, hold.byProbe);
        this.open(sound, emitter, { ...input, bus }, probed ?? { table, pitch: 1 });
        if (hold) this.sources.hold(sound, probed !== undefined);
        else this.sources.join(sound);
      }
      return sound.voice as NativeVoice;
    });
  }

  /** Fades the sound's voice out, if it has one. The sound may get another. */
  retire(sound: Sound): void {
    const live = this.bySound.get(sound);
    if (!live) return;
    if (sound.isPaused) {
      const table = native.lastTable(live.voice);
      this.kept.set(sound, { table, pitch: live.pitchFactor, stillHolds: this.sources.snapshot(sound) });
    }
    // In a paused tree it cannot ring out. It is kept only for direct sound that is still on its way.
    const isFrozen = this.isPaused && !sound.flags.ignoresPause;
    if (isFrozen && this.sources.delaySeconds(sound) < FREEZING_SECONDS) native.setVoiceVolume(live.voice, 0);
    native.stopVoice(live.voice);
    this.detach(live);
  }

  /** For a sound that has changed. */
  markChanged(sound: Sound): void {
    const live = this.bySound.get(sound);
    if (live && this.arrays) this.arrays.isSettled[live.index] = 0;
  }

  /**
   * Sounds outside the listener's world play on unheard, as all do with no listener. `speed` is that of slow motion.
   */
  follow(worldId: InstanceId | undefined, speed: number, isPaused: boolean): void {
    if (worldId === this.worldId && speed === this.speed && isPaused === this.isPaused) return;
    for (const [sound, live] of this.bySound) {
      live.appliedParameters = undefined;
      if (isPaused !== this.isPaused) this.refreshFlags(sound);
    }
    this.arrays?.isSettled.fill(0);
    Object.assign(this, { worldId, speed, isPaused });
  }

  /** For a sound whose playback flags may have changed. */
  refreshFlags(sound: Sound): void {
    const live = this.bySound.get(sound);
    if (sound.emitter) sound.flags = sound.emitter.flags();
    if (live) Object.assign(live, { appliedParameters: undefined, busName: undefined });
    sound.noteChange();
  }

  /** Each frame: volume, pitch and bus act at once. Returns the sounds whose streams have run out. */
  update(frameSeconds: number): Sound[] {
    const easing = Math.min(frameSeconds / PITCH_EASING_SECONDS, 1);
    const ended: Sound[] = [];
    this.arrays ??= this.buildArrays();
    const { entries, voices, states, isSettled } = this.arrays;
    const changeCount = native.stateChangeCount(this.output.mix);
    const haveStatesChanged = changeCount !== this.changeCount;
    const hasPitches = this.sources.hasPitches;
    if (hasPitches) isSettled.fill(0);
    const { playing } = VoiceState;
    if (haveStatesChanged || isSettled.includes(0)) native.pollVoices(voices, states);
    const first = haveStatesChanged ? 0 : isSettled.indexOf(0);
    for (let index = first, count = first < 0 ? first : entries.length; index < count; index++) {
      // Most voices, in most frames.
      if (isSettled[index] === 1 && states[index] === playing) continue;
      isSettled[index] = 0;
      const live = entries[index];
      const { sound, voice } = live;
      const emitter = sound?.emitter;
      const busName = sound?.areaBus ?? emitter?.busName;
      const isSteady = states[index] === playing && live.pitchFactor === 1 && !hasPitches;
      if (isSteady && emitter && emitter.parameters === live.appliedParameters && busName === live.busName) {
        if (emitter.reportsChanges) isSettled[index] = 1;
        continue;
      }
      const state = states[index] & ~VoiceState.hadBadSamples;
      if (state >= VoiceState.reverberating) {
        this.arrays = undefined;
        this.live.delete(live);
        this.detach(live);
        this.tails.add(live);
      }
      if (!sound || !emitter) continue;
      if (state !== VoiceState.playing) ended.push(sound);
      if (states[index] & VoiceState.hadBadSamples) warnOfSamples(emitter);
      const { parameters } = emitter;
      if (busName !== live.busName) native.setVoiceBus(voice, this.output.openBus(busName as string, sound.flags));
      live.busName = busName;
      const wantedPitchFactor = this.sources.pitchFactorOf(sound) ?? live.pitchFactor;
      if (parameters === live.appliedParameters && live.pitchFactor === wantedPitchFactor) continue;
      live.appliedParameters = parameters;
      live.pitchFactor += easing * (wantedPitchFactor - live.pitchFactor);
      native.setVoiceVolume(voice, this.volumeOf(sound, parameters));
      native.setVoicePitch(voice, this.pitchOf(sound, parameters) * live.pitchFactor);
    }
    if (haveStatesChanged) {
      this.tails.collect();
      native.collectVoices(this.output.mix);
      this.changeCount = changeCount;
    }
    return ended;
  }

  /** Silences the reverb, and the reflections of sounds that are over. */
  cutTails(): void {
    for (const { sound, voice } of this.live) {
      if (!sound?.emitter || native.voiceState(voice) !== VoiceState.playing) {
        native.setVoiceVolume(voice, 0);
        native.stopVoice(voice);
      }
    }
    native.cutTails(this.output.mix);
  }

  /** For a renderer that is gone. Returns the sounds that must start again in the next. */
  abandon(): Sound[] {
    const sounds = [...this.bySound.keys()];
    for (const live of this.live) {
      native.stopVoice(live.voice);
      this.detach(live);
      this.sources.end(live.sourceId);
    }
    this.tails.abandon();
    this.changeCount = -1;
    this.live.clear();
    this.arrays = undefined;
    return sounds.filter((sound) => sound.emitter);
  }

  private detach(live: LiveVoice): void {
    const { sound } = live;
    if (!sound) return;
    this.bySound.delete(sound);
    live.sourceId = this.sources.release(sound);
    sound.voice = undefined;
    live.sound = undefined;
    if (this.arrays) this.arrays.isSettled[live.index] = 0;
  }

  private buildArrays(): VoiceArrays {
    const entries = [...this.live];
    const voices = entries.map((live, index) => {
      live.index = index;
      return live.voice;
    });
    return { entries, voices, states: new Uint8Array(voices.length), isSettled: new Uint8Array(voices.length) };
  }

  private open(sound: Sound, emitter: Emitter, ends: VoiceInput & { bus: number }, first: Solution): NativeVoice {
    const { parameters, bed } = emitter;
    const { flags, isPaused } = sound;
    const headroomSeconds = bed ? 2 * LONGEST_BED_DELAY_SECONDS : DELAY_HEADROOM_SECONDS;
    const delaySeconds = Math.min(first.table[TapTable.reverbDelaySeconds] + headroomSeconds, MAX_DELAY_SECONDS);
    const voice = native.startVoice(this.output.mix, {
      ...ends,
      table: first.table,
      volume: this.volumeOf(sound, parameters),
      pitch: this.pitchOf(sound, parameters) * first.pitch,
      maxDelaySeconds: flags.isInRoom ? delaySeconds : 0,
      grownDelaySeconds: flags.isInRoom && !bed ? MAX_DELAY_SECONDS : 0,
      isFlat: flags.isFlat,
      isPaused,
      fadesIn: sound.hasRunUnheard,
      isProminent: PROMINENT_KINDS.includes(flags.kind),
    });
    sound.voice = voice;
    this.arrays = undefined;
    const busName = sound.areaBus ?? emitter.busName;
    const live = { voice, sound, index: -1, appliedParameters: parameters, busName, pitchFactor: first.pitch };
    this.live.add(live);
    this.bySound.set(sound, live);
    return voice;
  }

  private volumeOf({ flags, emitter }: Sound, parameters: SourceParameters): number {
    const node = emitter?.node;
    const ownWorld = Node3D.is(node) && isInTree(node) ? node.get_world_3d()?.get_instance_id() : this.worldId;
    return flags.isFlat || (this.worldId !== undefined && ownWorld === this.worldId)
      ? amplitudeOfDb(parameters.volume_db)
      : 0;
  }

  private pitchOf({ flags }: Sound, parameters: SourceParameters): number {
    return parameters.pitch_scale * (flags.ignoresTimeScale ? 1 : this.speed);
  }
}
