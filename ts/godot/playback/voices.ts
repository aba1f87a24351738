// Keeps each started sound's voice in step with its node, until its last echo has played.
import { amplitudeOfDb } from "../../acoustics/bands.ts";
import type { SourcePose, SourceTraits } from "../../acoustics/conditions.ts";
import { type Director, isUsablePoint, type Observation } from "../../acoustics/director.ts";
import { distance, isFiniteVector, scale, unit, vector } from "../../acoustics/vector.ts";
import { TapTable } from "../../shared/layouts.ts";
import { attempt, warnOnce } from "../bridge/log.ts";
import { type Mix, type NativeVoice, native, VoiceState } from "../bridge/native.ts";
import type { Level } from "../level/level.ts";
import { labelOf } from "../nodes.ts";
import type { Settings } from "../settings-table.ts";
import type { Buses } from "./buses.ts";
import { type Character, traitsOf } from "./character.ts";
import type { Emitter, Sound } from "./sound.ts";

interface Live {
  sound: Sound;
  voice: NativeVoice;
  pose: SourcePose;
  /** What the voice and the simulation were last told. */
  heardAs?: Character;
  solvedAs: { character: Character; settings: Settings; levelEdition: number };
  /** Stands in for the Doppler effect while travel time is off. */
  pitchFactor: number;
  wantedPitchFactor: number;
}

/** Room for echoes, and for moving away: a loop can go a kilometre. */
const ONE_SHOT_DELAY_ROOM_SECONDS = 0.6;
const LOOP_DELAY_ROOM_SECONDS = 3;
const LONGEST_DELAY_SECONDS = 20;
const PITCH_EASING_SECONDS = 0.05;
/** Where a sound waits, unheard, while its node has no usable position. */
const NOWHERE = vector(0, 1e7, 0);

function poseOf(emitter: Emitter, settings: Settings): SourcePose | undefined {
  const { basis, origin } = emitter.get_global_transform();
  const position = scale(origin, 1 / settings.units_per_metre);
  if (isUsablePoint(position) && isFiniteVector(basis.z)) return { position, forwards: scale(unit(basis.z), -1) };
  warnOnce(
    `${labelOf(emitter)} has a transform that is not finite, so it is heard from where it last was. Look for a division by zero.`,
  );
  return undefined;
}

export class Voices {
  private readonly live = new Map<number, Live>();
  private isAudible = true;

  constructor(
    private readonly director: Director<NativeVoice>,
    private readonly output: { mix: Mix; buses: Buses },
    private readonly level: Level,
  ) {}

  get count(): number {
    return this.live.size;
  }

  start(sound: Sound, emitter: Emitter, seen: Observation, settings: Settings): void {
    const pose = poseOf(emitter, settings) ?? { position: NOWHERE, forwards: vector(0, 0, -1) };
    const { character } = emitter;
    const bus = this.output.buses.open(emitter.bus);
    let pitchFactor = 1;
    const { id, outlet: voice } = this.director.start(
      seen,
      this.traitsOf(sound, emitter, settings),
      pose,
      ({ table, pitch }) => {
        const roomSeconds = sound.isLoop ? LOOP_DELAY_ROOM_SECONDS : ONE_SHOT_DELAY_ROOM_SECONDS;
        pitchFactor = pitch;
        return native.startVoice(this.output.mix, {
          playback: sound.playback,
          table,
          bus,
          volume: this.volumeOf(character),
          pitch: character.pitch_scale * pitch,
          maxDelaySeconds: Math.min(table[TapTable.lateOnsetSeconds] + roomSeconds, LONGEST_DELAY_SECONDS),
        });
      },
    );
    sound.voice = voice;
    if (sound.isPaused) sound.setPaused(true);
    const solvedAs = { character, settings, levelEdition: this.level.edition };
    this.live.set(id, {
      sound,
      voice,
      pose,
      heardAs: character,
      solvedAs,
      pitchFactor,
      wantedPitchFactor: pitchFactor,
    });
  }

  /** With no listener, sounds play on unheard. */
  setAudible(isAudible: boolean): void {
    if (isAudible === this.isAudible) return;
    this.isAudible = isAudible;
    for (const live of this.live.values()) live.heardAs = undefined;
  }

  /** Each frame: volume and pitch act at once, and ended sounds are announced. */
  update(frameSeconds: number): void {
    const easing = Math.min(frameSeconds / PITCH_EASING_SECONDS, 1);
    const ended: Sound[] = [];
    for (const [id, live] of this.live) {
      const { sound, voice } = live;
      const state = native.voiceState(voice);
      if (state !== VoiceState.playing && sound.emitter) ended.push(sound);
      if (state === VoiceState.done) {
        this.live.delete(id);
        this.director.end(id);
      }
      const character = sound.emitter?.character;
      if (!character || (character === live.heardAs && live.pitchFactor === live.wantedPitchFactor)) continue;
      live.heardAs = character;
      live.pitchFactor += easing * (live.wantedPitchFactor - live.pitchFactor);
      native.setVoiceVolume(voice, this.volumeOf(character));
      native.setVoicePitch(voice, character.pitch_scale * live.pitchFactor);
    }
    native.collectVoices(this.output.mix);
    // Last, since a game may free nodes and play others when it hears of one.
    for (const sound of ended) attempt(() => sound.end());
  }

  /** Each tick: tells the simulation what has changed. */
  report(settings: Settings): void {
    const levelEdition = this.level.edition;
    for (const [id, live] of this.live) {
      const { emitter } = live.sound;
      if (!emitter?.is_inside_tree()) continue;
      const pose = poseOf(emitter, settings);
      if (pose && distance(pose.position, live.pose.position) + distance(pose.forwards, live.pose.forwards) > 0) {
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

  release(): void {
    for (const { sound } of this.live.values()) sound.stop();
    this.live.clear();
  }

  private volumeOf(character: Character): number {
    return this.isAudible ? amplitudeOfDb(character.volume_db) : 0;
  }

  private traitsOf(sound: Sound, emitter: Emitter, settings: Settings): SourceTraits {
    return { ...traitsOf(emitter.character, settings, sound.isLoop), ...this.level.bodiesAround(emitter) };
  }
}
