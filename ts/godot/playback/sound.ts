// One play of a stream, as its player sees it.
import type { BedCopy } from "../../acoustics/sky/bed.ts";
import type { Transform } from "../../acoustics/vector.ts";
import { type NativeVoice, native, type VoiceStart } from "../bridge/native.ts";
import { type AudioStream, AudioStreamRandomizer, type Node } from "../generated/godot.ts";
import type { Character } from "./character.ts";
import type { Manner } from "./manner.ts";

/** What a sound comes from. */
export interface Emitter {
  readonly character: Character;
  /** The bus need not exist. */
  readonly busName: string;
  /** Its body may carry the sound. Messages name it. */
  readonly node?: Node;
  /** For a sound of `emit`, the name of its event. */
  readonly event?: string;
  /** Its placement is the global transform of `node`, which can be read along with others. */
  readonly isAtNode?: boolean;
  /** It calls its sounds' `onChange` with each new character or bus, which saves comparing them every frame. */
  readonly tellsOfChanges?: boolean;
  /** It is a stock player, whose game was mixed without Earshot. */
  readonly isAdopted?: boolean;
  /** For a sound that comes from the sky. */
  readonly bed?: BedCopy[];
  /** It is solved once, and roughly: there are many of it, and none matters. */
  readonly isSlight?: boolean;
  /** It is asked at the start, and when the tree is paused. */
  manner(): Manner;
  /** In units. Undefined while it is nowhere. */
  placement(): Transform | undefined;
  /** The stream has run out by itself. */
  soundEnded(sound: Sound): void;
  /** With this, a one-shot that loses its voice is stopped. Without, it runs on unheard, as its game expects. */
  soundStolen?(sound: Sound): void;
}

/** A one-shot this long comes back, as a loop does, when there is a voice for it again. */
const RESUMING_SECONDS = 3;

/** Infinity for a stream that loops or has no end, and 0 where it cannot tell. */
export function secondsOf(stream: AudioStream | null): number {
  if (!stream) return 0;
  const seconds = stream.get_length();
  const isEndless = seconds === 0 && !AudioStreamRandomizer.is(stream);
  return isEndless || stream.get("loop") || stream.get("loop_mode") ? Infinity : seconds;
}

export class Sound {
  /** Undefined until it has started. */
  voice?: NativeVoice;
  /** Undefined once the stream is over: its echoes stay where they were, whatever the node does next. */
  emitter?: Emitter;
  manner: Manner;
  isPaused = false;
  onChange?: () => void;

  constructor(
    emitter: Emitter,
    readonly input: VoiceStart["input"],
    readonly seconds: number,
  ) {
    this.emitter = emitter;
    this.manner = emitter.manner();
  }

  get isLoop(): boolean {
    return this.seconds === Infinity;
  }

  get resumes(): boolean {
    return this.isLoop || (this.seconds > RESUMING_SECONDS && !this.emitter?.soundStolen);
  }

  setPaused(isPaused: boolean): void {
    this.isPaused = isPaused;
    if (this.voice) native.setVoicePaused(this.voice, Number(isPaused));
  }

  stop(): void {
    this.emitter = undefined;
    this.onChange?.();
    if (this.voice) native.stopVoice(this.voice);
  }

  end(): void {
    const { emitter } = this;
    this.emitter = undefined;
    this.onChange?.();
    emitter?.soundEnded(this);
  }
}
