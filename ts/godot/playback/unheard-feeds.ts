// Keeps the streams of sounds that have no voice in time.

import { AudioServer } from "../../bindings/generated/godot.ts";
import { type Feed, type Mix, type NativeVoice, native } from "../../bindings/native.ts";

/**
 * A game may turn a stream's loop off, and Godot does not signal it, so this many streams are checked in each frame.
 * Chosen by hand: more notice it sooner, and take longer.
 */
const RECHECKS_PER_FRAME = 4;

/** What the feeds need of a sound. */
interface FedSound<Sound> {
  voice?: NativeVoice;
  input: { follow?(sound: Sound): void };
}

export interface Unheard<Sound> {
  sound: Sound;
  wake?: () => void;
}

/** The inputs that one renderer keeps in time whenever they have no voice. */
export class UnheardFeeds<Sound extends FedSound<Sound>> {
  private readonly byId = new Map<number, Unheard<Sound>>();
  private rechecks = this.byId.values();
  private nextId = 1;

  constructor(private readonly mix: Mix) {}

  add(feed: Feed, unheard: Unheard<Sound>): void {
    this.byId.set(this.nextId, unheard);
    native.addFeed(this.mix, feed, this.nextId++);
  }

  /** `speed` is that of slow motion. */
  pace(speed: number, isTreePaused: boolean, isSuspended: boolean): void {
    native.paceFeeds(this.mix, speed, AudioServer.get_mix_rate(), Number(isTreePaused), Number(isSuspended));
  }

  /** Each frame. Returns the sounds whose streams have run out. */
  collect(): Sound[] {
    if (this.byId.size === 0) return [];
    for (let count = Math.min(RECHECKS_PER_FRAME, this.byId.size); count > 0; count--) {
      const { value } = this.rechecks.next();
      if (!value) this.rechecks = this.byId.values();
      else if (!value.sound.voice) value.sound.input.follow?.(value.sound);
    }
    const changes = native.collectFeeds(this.mix);
    if (!changes) return [];
    for (const id of changes.woken) this.byId.get(id)?.wake?.();
    return Array.from(changes.ended, (id) => {
      const { sound } = this.byId.get(id) as Unheard<Sound>;
      this.byId.delete(id);
      return sound;
    });
  }
}
