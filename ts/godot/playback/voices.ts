// Keeps each started sound's voice in step with its emitter, until its last echo has played.
import { amplitudeOfDb } from "../../acoustics/bands.ts";
import { LONGEST_BED_DELAY_SECONDS } from "../../acoustics/sky/bed.ts";
import type { Solution } from "../../acoustics/source.ts";
import { newTable } from "../../acoustics/tap-table.ts";
import { TapTable } from "../../shared/layouts.ts";
import { warnOnce } from "../bridge/log.ts";
import { type NativeVoice, native, VoiceState } from "../bridge/native.ts";
import type { InstanceId } from "../bridge/values.ts";
import { Node3D } from "../generated/godot.ts";
import { isInTree } from "../nodes.ts";
import type { Character } from "./character.ts";
import type { Output } from "./output.ts";
import type { Pool } from "./pool.ts";
import type { Emitter, Sound } from "./sound.ts";
import { nameOf, type Solver, type Sources } from "./sources.ts";

interface Live {
  voice: NativeVoice;
  /** Its place in the roll. */
  index: number;
  /** What the voice was last told. */
  heardAs?: Character;
  busName?: string;
  /** Stands in for the Doppler effect while travel time is off. */
  pitchFactor: number;
}

interface Roll {
  entries: [Sound, Live][];
  voices: NativeVoice[];
  states: Uint8Array;
  /** 1 for a voice that needs nothing for as long as it plays. */
  isSettled: Uint8Array;
}

/** As the renderer has. */
const MOST_VOICES = 1024;
/** For echoes. A delay line grows as a sound moves away. */
const DELAY_ROOM_SECONDS = 0.45;
const LONGEST_DELAY_SECONDS = 20;
const PITCH_EASING_SECONDS = 0.05;

function warnOfSamples(emitter: Emitter): void {
  const cure = "Look for a division by zero where they are made.";
  warnOnce(`${nameOf(emitter)}: its stream has samples that are not finite, which are played as silence. ${cure}`);
}

export class Voices {
  private readonly live = new Map<Sound, Live>();
  /** The same as arrays, until it changes. */
  private roll?: Roll;
  /** Sounds that are over before they began. Their players hear of it with the others'. */
  private refused: Sound[] = [];
  /** Of the listener. */
  private worldId?: InstanceId;
  private isPaused = false;
  private speed = 1;

  constructor(
    private readonly sources: Sources,
    private readonly output: Output,
    private readonly pool: () => Pool,
  ) {}

  get count(): number {
    return this.live.size;
  }

  /** With no `solver`, it has no paths until the next tick. */
  start(sound: Sound, solver: (() => Solver) | undefined): void {
    const { emitter } = sound;
    if (!emitter) return;
    if (this.live.size >= MOST_VOICES) {
      warnOnce(`${nameOf(emitter)} is not played: ${MOST_VOICES} sounds are playing or echoing already.`, "voices");
      this.refused.push(sound);
      return;
    }
    const isMuted = !this.pool().admit(sound);
    if (isMuted && !sound.resumes && emitter.soundStolen) {
      this.pool().release(sound);
      this.refused.push(sound);
    } else if (solver && !isMuted && sound.manner.isInRoom) {
      this.sources.start(sound, solver(), (first) => this.open(sound, emitter, first, false));
    } else {
      const table = newTable(0, 0);
      table[TapTable.lateOnsetSeconds] = this.sources.travelSeconds(emitter);
      this.open(sound, emitter, { table, pitch: 1 }, isMuted);
      if (!isMuted) this.sources.join(sound);
    }
  }

  /** For one that has lost its place in the pool. */
  silence(sound: Sound): void {
    const { emitter, voice } = sound;
    if (emitter?.soundStolen && !sound.resumes) {
      sound.stop();
      emitter.soundStolen(sound);
    } else if (voice) {
      native.setVoiceMuted(voice, 1);
      this.sources.end(sound);
    }
  }

  revive(sound: Sound): void {
    if (!sound.voice) return;
    native.setVoiceMuted(sound.voice, 0);
    this.sources.join(sound);
  }

  /** Sounds outside the listener's world play on unheard, as all do with no listener. `speed` is that of slow motion. */
  follow(worldId: InstanceId | undefined, speed: number, isPaused: boolean): void {
    if (worldId === this.worldId && speed === this.speed && isPaused === this.isPaused) return;
    for (const [sound, live] of this.live) {
      live.heardAs = undefined;
      if (isPaused !== this.isPaused) this.reconsider(sound);
    }
    this.roll?.isSettled.fill(0);
    Object.assign(this, { worldId, speed, isPaused });
  }

  /** For a sound whose manner may have changed. Its kind stays. */
  reconsider(sound: Sound): void {
    const live = this.live.get(sound);
    if (sound.emitter) sound.manner = sound.emitter.manner();
    if (live) Object.assign(live, { heardAs: undefined, busName: undefined });
    sound.onChange?.();
  }

  /** Each frame: volume, pitch and bus act at once. Returns the sounds whose streams have run out. */
  update(frameSeconds: number): Sound[] {
    const easing = Math.min(frameSeconds / PITCH_EASING_SECONDS, 1);
    const ended = this.refused;
    this.refused = [];
    this.roll ??= this.callRoll();
    const { entries, voices, states, isSettled } = this.roll;
    native.pollVoices(voices, states);
    const hasPitches = this.sources.hasPitches;
    if (hasPitches) isSettled.fill(0);
    const { playing } = VoiceState;
    for (let index = 0, count = entries.length; index < count; index++) {
      // Most voices, in most frames.
      if (isSettled[index] === 1 && states[index] === playing) continue;
      const sound = entries[index][0];
      const live = entries[index][1];
      const { emitter } = sound;
      const isSteady = states[index] === playing && live.pitchFactor === 1 && !hasPitches;
      if (isSteady && emitter && emitter.character === live.heardAs && emitter.busName === live.busName) {
        if (emitter.tellsOfChanges) isSettled[index] = 1;
        continue;
      }
      const { voice } = live;
      const state = states[index] & ~VoiceState.hadBadSamples;
      if (state !== VoiceState.playing || !emitter) this.pool().release(sound);
      if (state === VoiceState.done) {
        this.roll = undefined;
        this.live.delete(sound);
        this.sources.end(sound);
      }
      if (!emitter) continue;
      if (state !== VoiceState.playing) ended.push(sound);
      if (states[index] & VoiceState.hadBadSamples) warnOfSamples(emitter);
      const { character, busName } = emitter;
      if (busName !== live.busName) native.setVoiceBus(voice, this.output.buses.open(busName, sound.manner));
      live.busName = busName;
      const wantedPitchFactor = this.sources.pitchFactorOf(sound) ?? live.pitchFactor;
      if (character === live.heardAs && live.pitchFactor === wantedPitchFactor) continue;
      live.heardAs = character;
      live.pitchFactor += easing * (wantedPitchFactor - live.pitchFactor);
      native.setVoiceVolume(voice, this.volumeOf(sound, character));
      native.setVoicePitch(voice, this.pitchOf(sound, character) * live.pitchFactor);
    }
    native.collectVoices(this.output.mix);
    return ended;
  }

  /** Silences the reverb, and the echoes of sounds that are over. */
  cutTails(): void {
    for (const [sound, { voice }] of this.live) {
      if (!sound.emitter || native.voiceState(voice) !== VoiceState.playing) {
        native.setVoiceVolume(voice, 0);
        native.stopVoice(voice);
      }
    }
    native.cutTails(this.output.mix);
  }

  /** For a renderer that is gone. Returns the sounds that must start again in the next. */
  abandon(): Sound[] {
    const sounds = [...this.live.keys()];
    this.live.clear();
    this.roll = undefined;
    for (const sound of sounds) {
      this.sources.end(sound);
      this.pool().release(sound);
      sound.voice = undefined;
    }
    return sounds.filter((sound) => sound.emitter);
  }

  private callRoll(): Roll {
    const entries = [...this.live];
    const voices = entries.map((entry, index) => {
      entry[1].index = index;
      return entry[1].voice;
    });
    return { entries, voices, states: new Uint8Array(voices.length), isSettled: new Uint8Array(voices.length) };
  }

  private open(sound: Sound, { character, busName, bed }: Emitter, first: Solution, isMuted: boolean): NativeVoice {
    const { input, manner, isPaused } = sound;
    const roomSeconds = bed ? 2 * LONGEST_BED_DELAY_SECONDS : DELAY_ROOM_SECONDS;
    const delaySeconds = Math.min(first.table[TapTable.lateOnsetSeconds] + roomSeconds, LONGEST_DELAY_SECONDS);
    const voice = native.startVoice(this.output.mix, {
      input,
      table: first.table,
      bus: this.output.buses.open(busName, manner),
      volume: this.volumeOf(sound, character),
      pitch: this.pitchOf(sound, character) * first.pitch,
      maxDelaySeconds: manner.isInRoom ? delaySeconds : 0,
      grownDelaySeconds: manner.isInRoom && !bed ? LONGEST_DELAY_SECONDS : 0,
      isFlat: manner.isFlat,
      isPaused,
      isMuted,
    });
    sound.voice = voice;
    this.roll = undefined;
    const live = { voice, index: -1, heardAs: character, busName, pitchFactor: first.pitch };
    this.live.set(sound, live);
    sound.onChange = () => {
      if (this.roll) this.roll.isSettled[live.index] = 0;
    };
    return voice;
  }

  private volumeOf({ manner, emitter }: Sound, character: Character): number {
    const node = emitter?.node;
    const ownWorld = Node3D.is(node) && isInTree(node) ? node.get_world_3d()?.get_instance_id() : this.worldId;
    return manner.isFlat || (this.worldId !== undefined && ownWorld === this.worldId)
      ? amplitudeOfDb(character.volume_db)
      : 0;
  }

  private pitchOf({ manner }: Sound, character: Character): number {
    return character.pitch_scale * (manner.ignoresTimeScale ? 1 : this.speed);
  }
}
