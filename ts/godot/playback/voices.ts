// Keeps each started sound's voice in step with its emitter, until its last echo has played.
import { amplitudeOfDb } from "../../acoustics/bands.ts";
import type { SourcePose, SourceTraits } from "../../acoustics/conditions.ts";
import { type Director, type Haste, isUsablePoint, type Observation } from "../../acoustics/director.ts";
import { distance, isFiniteVector, scale, unit, vector } from "../../acoustics/vector.ts";
import { TapTable } from "../../shared/layouts.ts";
import { warnOnce } from "../bridge/log.ts";
import { type NativeVoice, native, VoiceState } from "../bridge/native.ts";
import type { Level } from "../level/level.ts";
import { labelOf } from "../nodes.ts";
import type { Settings } from "../settings-table.ts";
import { type Character, traitsOf } from "./character.ts";
import type { Output } from "./output.ts";
import type { Emitter, Sound } from "./sound.ts";

interface Live {
  sound: Sound;
  voice: NativeVoice;
  pose: SourcePose;
  /** What the voice and the simulation were last told. */
  heardAs?: Character;
  busName: string;
  solvedAs: { character: Character; settings: Settings; levelEdition: number };
  /** Stands in for the Doppler effect while travel time is off. */
  pitchFactor: number;
  wantedPitchFactor: number;
}

/** As the renderer has. */
const MOST_VOICES = 1024;
/** Room for echoes, and for moving away: a loop can go a kilometre. */
const ONE_SHOT_DELAY_ROOM_SECONDS = 0.6;
const LOOP_DELAY_ROOM_SECONDS = 3;
const LONGEST_DELAY_SECONDS = 20;
const PITCH_EASING_SECONDS = 0.05;
/** Where a sound waits, unheard, while its node has no usable position. */
const NOWHERE = { position: vector(0, 1e7, 0), forwards: vector(0, 0, -1) };

const nameOf = ({ node }: Emitter) => (node && native.isAlive(node) ? labelOf(node) : "A sound of Earshot.play");

function poseOf(emitter: Emitter, settings: Settings): SourcePose | undefined {
  const placed = emitter.placement();
  if (!placed) return undefined;
  const position = scale(placed.origin, 1 / settings.units_per_metre);
  const { z } = placed.basis;
  if (isUsablePoint(position) && isFiniteVector(z)) return { position, forwards: scale(unit(z), -1) };
  warnOnce(
    `${nameOf(emitter)} has a transform that is not finite, so it is heard from where it last was. Look for a division by zero.`,
  );
  return undefined;
}

function checkSamples(voice: NativeVoice, emitter: Emitter): void {
  if (!native.hadBadSamples(voice)) return;
  const cure = "Look for a division by zero where they are made.";
  warnOnce(`${nameOf(emitter)}: its stream has samples that are not finite, which are played as silence. ${cure}`);
}

export class Voices {
  private readonly live = new Map<number, Live>();
  /** Sounds that are over before they began. Their players hear of it with the others'. */
  private refused: Sound[] = [];
  private isAudible = true;

  constructor(
    private readonly director: Director<NativeVoice>,
    private readonly output: Output,
    private readonly level: Level,
  ) {}

  get count(): number {
    return this.live.size;
  }

  start(sound: Sound, seen: Observation, settings: Settings, haste?: Haste): void {
    const { emitter } = sound;
    if (!emitter) return;
    if (this.live.size >= MOST_VOICES) {
      warnOnce(`${nameOf(emitter)} is not played: ${MOST_VOICES} sounds are playing or echoing already.`, "voices");
      this.refused.push(sound);
      return;
    }
    const pose = poseOf(emitter, settings) ?? NOWHERE;
    const { character, busName } = emitter;
    const bus = this.output.buses.open(busName);
    let pitchFactor = 1;
    const open = ({ table, pitch }: { table: Float64Array; pitch: number }) => {
      const roomSeconds = sound.isLoop ? LOOP_DELAY_ROOM_SECONDS : ONE_SHOT_DELAY_ROOM_SECONDS;
      pitchFactor = pitch;
      return native.startVoice(this.output.mix, {
        input: sound.input,
        table,
        bus,
        volume: this.volumeOf(character),
        pitch: character.pitch_scale * pitch,
        maxDelaySeconds: Math.min(table[TapTable.lateOnsetSeconds] + roomSeconds, LONGEST_DELAY_SECONDS),
      });
    };
    const { id, outlet: voice } = this.director.start(seen, this.traitsOf(sound, emitter, settings), pose, open, haste);
    sound.voice = voice;
    if (sound.isPaused) sound.setPaused(true);
    const solvedAs = { character, settings, levelEdition: this.level.edition };
    const wantedPitchFactor = pitchFactor;
    this.live.set(id, { sound, voice, pose, heardAs: character, busName, solvedAs, pitchFactor, wantedPitchFactor });
  }

  /** With no listener, sounds play on unheard. */
  setAudible(isAudible: boolean): void {
    if (isAudible === this.isAudible) return;
    this.isAudible = isAudible;
    for (const live of this.live.values()) live.heardAs = undefined;
  }

  /** Each frame: volume, pitch and bus act at once. Returns the sounds whose streams have run out. */
  update(frameSeconds: number): Sound[] {
    const easing = Math.min(frameSeconds / PITCH_EASING_SECONDS, 1);
    const ended = this.refused;
    this.refused = [];
    for (const [id, live] of this.live) {
      const { sound, voice } = live;
      const { emitter } = sound;
      const state = native.voiceState(voice);
      if (state !== VoiceState.playing && emitter) ended.push(sound);
      if (state === VoiceState.done) {
        this.live.delete(id);
        this.director.end(id);
      }
      if (!emitter) continue;
      if (state !== VoiceState.playing) checkSamples(voice, emitter);
      const { character, busName } = emitter;
      if (busName !== live.busName) native.setVoiceBus(voice, this.output.buses.open(busName));
      live.busName = busName;
      if (character === live.heardAs && live.pitchFactor === live.wantedPitchFactor) continue;
      live.heardAs = character;
      live.pitchFactor += easing * (live.wantedPitchFactor - live.pitchFactor);
      native.setVoiceVolume(voice, this.volumeOf(character));
      native.setVoicePitch(voice, character.pitch_scale * live.pitchFactor);
    }
    native.collectVoices(this.output.mix);
    return ended;
  }

  /** Each tick: tells the simulation what has changed. */
  report(settings: Settings): void {
    const levelEdition = this.level.edition;
    for (const [id, live] of this.live) {
      const { emitter } = live.sound;
      const pose = emitter && poseOf(emitter, settings);
      if (!emitter || !pose) continue;
      checkSamples(live.voice, emitter);
      if (distance(pose.position, live.pose.position) + distance(pose.forwards, live.pose.forwards) > 0) {
        live.pose = pose;
        this.director.move(id, pose);
      }
      const { character } = emitter;
      const { solvedAs } = live;
      if (character === solvedAs.character && settings === solvedAs.settings && levelEdition === solvedAs.levelEdition)
        continue;
      live.solvedAs = { character, settings, levelEdition };
      this.director.retune(id, this.traitsOf(live.sound, emitter, settings));
    }
  }

  takePitches(pitches: { id: number; pitch: number }[]): void {
    for (const live of this.live.values()) live.wantedPitchFactor = 1;
    for (const { id, pitch } of pitches) {
      const live = this.live.get(id);
      if (live) live.wantedPitchFactor = pitch;
    }
  }

  /** Silences the reverb, and the echoes of sounds that are over. */
  cutTails(): void {
    for (const { sound, voice } of this.live.values()) {
      if (!sound.emitter || native.voiceState(voice) !== VoiceState.playing) native.setVoiceVolume(voice, 0);
    }
    native.cutTails(this.output.mix);
  }

  /** For a renderer that is gone. Returns the sounds that must start again in the next. */
  abandon(): Sound[] {
    const sounds = [...this.live.values()].map(({ sound }) => sound);
    for (const id of this.live.keys()) this.director.end(id);
    this.live.clear();
    for (const sound of sounds) sound.voice = undefined;
    return sounds.filter((sound) => sound.emitter);
  }

  private volumeOf(character: Character): number {
    return this.isAudible ? amplitudeOfDb(character.volume_db) : 0;
  }

  private traitsOf(sound: Sound, emitter: Emitter, settings: Settings): SourceTraits {
    return { ...traitsOf(emitter.character, settings, sound.isLoop), ...this.level.bodiesAround(emitter.node) };
  }
}
