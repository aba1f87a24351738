// One play of a stream, as its player sees it.

import type { BedCopy } from "../../acoustics/ambience/ambience-bed.ts";
import type { Transform } from "../../acoustics/math/vector.ts";
import type { Node } from "../../bindings/generated/godot.ts";
import { type NativeVoice, native, type VoiceInput } from "../../bindings/native.ts";
import type { PlaybackFlags } from "./playback-flags.ts";
import type { SourceParameters } from "./source-parameters.ts";
import type { UnheardFeeds } from "./unheard-feeds.ts";

/** What a sound comes from. */
export interface Emitter {
  readonly parameters: SourceParameters;
  /** The bus need not exist. */
  readonly busName: string;
  /** The layers of the areas that may send it to another bus. */
  readonly areaMask?: number;
  /** Its body may carry the sound. Messages name it. */
  readonly node?: Node;
  /** For a sound of `emit`, the name of its event. */
  readonly event?: string;
  /** Its placement is the global transform of `node`, which can be read along with others. */
  readonly isAtNode?: boolean;
  /**
   * It calls its sounds' `noteChange` with each change of parameters or bus, which saves comparing them every frame.
   */
  readonly reportsChanges?: boolean;
  /** It is a stock player, whose game was mixed without Earshot. */
  readonly isAdopted?: boolean;
  /** For a sound that comes from the sky. */
  readonly bed?: BedCopy[];
  /** It is solved once, and roughly, as a raindrop is: there are many, and no single one matters. */
  readonly isMinor?: boolean;
  /** It is asked at the start, and when the tree is paused. */
  flags(): PlaybackFlags;
  /** In the game's units, not metres. Undefined while it is nowhere. */
  placement(): Transform | undefined;
  /** True where it cannot start now, and will queue the sound again when it can. */
  defersStart?(): boolean;
  /** The stream has run out by itself. */
  soundEnded(sound: Sound): void;
  /** With this, a one-shot that loses its voice is stopped. Without, it runs on unheard, as its game expects. */
  soundStolen?(sound: Sound): void;
}

/** Where a sound's samples come from. It outlives the voices that read it. */
export interface SoundInput {
  /** The game hands it things to play, and it is idle in between. */
  readonly isGameFed: boolean;
  startsIdle(): boolean;
  /** The last block in which its voice had sound. */
  soundedAt(): number;
  /** Has `start` begin a voice that reads it. */
  connect(start: (input: VoiceInput) => NativeVoice): void;
  /** It runs on with no voice. With `wake` it is idle, and calls that when it has sound again. */
  disconnect(feeds: UnheardFeeds<Sound>, sound: Sound, wake?: () => void): void;
  /** Takes the sound's pause and pitch, where it does not apply them itself. */
  follow?(sound: Sound): void;
  close(): void;
}

export interface SoundObserver {
  soundChanged(sound: Sound): void;
  soundIsOver(sound: Sound): void;
}

/**
 * A longer one-shot comes back, as a loop does, when there is a voice for it again. Chosen by hand: with less, the ends
 * of short sounds would appear from nowhere.
 */
const RESUMING_SECONDS = 3;

export class Sound<Input extends SoundInput = SoundInput> {
  /** Undefined while it is not heard. */
  voice?: NativeVoice;
  /** Undefined once the stream is over: its reflections stay where they were, whatever the node does next. */
  emitter?: Emitter;
  flags: PlaybackFlags;
  isPaused = false;
  /** Undefined until it has been queued or started. */
  observer?: SoundObserver;
  hasStarted = false;
  /** It had a voice when it was paused, and has none now. */
  gaveUpVoice = false;
  /** It has been unpaused, and is about to contend for one again. Where it can, it stands still until then. */
  isResuming = false;
  /** The bus of the area that it is in. */
  areaBus?: string;
  /** Its next voice takes it up in the middle, so it fades in. */
  hasRunUnheard = false;
  /** It has lasted longer than its stream, so the game has made it loop or slowed it down. */
  hasOverrun = false;

  /** `seconds` is Infinity for a loop. */
  constructor(
    emitter: Emitter,
    readonly input: Input,
    readonly seconds: number,
  ) {
    this.emitter = emitter;
    this.flags = emitter.flags();
  }

  get isLoop(): boolean {
    return this.seconds === Infinity;
  }

  /** Whether it may start late, as a loop may. What a game feeds to a stream is more likely a one-shot. */
  get canWait(): boolean {
    return this.isLoop && !this.input.isGameFed;
  }

  get resumes(): boolean {
    return this.isLoop || ((this.seconds > RESUMING_SECONDS || this.hasOverrun) && !this.emitter?.soundStolen);
  }

  /** When its turn comes in the queue. */
  take(): Sound | undefined {
    if (this.hasStarted || !this.emitter?.defersStart?.()) return this.emitter && this;
    this.observer = undefined;
    return undefined;
  }

  setPaused(isPaused: boolean): void {
    if (isPaused === this.isPaused) return;
    this.isPaused = isPaused;
    this.isResuming = !isPaused && this.gaveUpVoice;
    this.noteChange();
  }

  /** Call it when its emitter's parameters or bus have changed. */
  noteChange(): void {
    if (!this.emitter) return;
    this.input.follow?.(this);
    this.observer?.soundChanged(this);
  }

  stop(): void {
    if (this.voice) native.stopVoice(this.voice);
    this.close();
  }

  end(): void {
    this.close()?.soundEnded(this);
  }

  private close(): Emitter | undefined {
    const { emitter } = this;
    if (!emitter) return undefined;
    this.emitter = undefined;
    this.input.close();
    this.observer?.soundIsOver(this);
    return emitter;
  }
}
