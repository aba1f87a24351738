// Keeps the source of each voice that has only its tail left, so that the tail follows doors and the listener.
import { type NativeVoice, native } from "../../bindings/native.ts";
import { VoiceState } from "../../shared/layouts.ts";
import type { Sources } from "./sources.ts";

/** No source has this id. */
const ENDED = 0;

export class Tails {
  private voices: NativeVoice[] = [];
  private sourceIds: number[] = [];

  constructor(private readonly sources: Sources) {}

  /** It stays where its sound ended. */
  add({ voice, sourceId }: { voice: NativeVoice; sourceId?: number }): void {
    if (sourceId === undefined) return;
    this.sources.keepTail(sourceId);
    this.voices.push(voice);
    this.sourceIds.push(sourceId);
  }

  /** Ends the sources of the tails that have died away. */
  collect(): void {
    if (this.voices.length === 0) return;
    const states = new Uint8Array(this.voices.length);
    native.pollVoices(this.voices, states);
    for (const done of [VoiceState.done, VoiceState.done + VoiceState.hadBadSamples]) {
      for (let index = states.indexOf(done); index >= 0; index = states.indexOf(done, index + 1)) {
        this.sources.end(this.sourceIds[index]);
        this.sourceIds[index] = ENDED;
      }
    }
    if (!this.sourceIds.includes(ENDED)) return;
    this.voices = this.voices.filter((_, index) => this.sourceIds[index] !== ENDED);
    this.sourceIds = this.sourceIds.filter((id) => id !== ENDED);
  }

  /** For a renderer that is gone. */
  abandon(): void {
    for (const id of this.sourceIds) this.sources.end(id);
    this.voices = [];
    this.sourceIds = [];
  }
}
