// The few inlets that idle stock players share, so that the start of their next sound is kept for its voice.
import { native, type VoiceInput } from "../../bindings/native.ts";
import type { InletBus, Inlets } from "./inlets.ts";

/**
 * Shared inlets. Players that have been heard before are likely to be again, so they are spread over more. Chosen by
 * hand: each is a bus to mix, and with fewer, the starts of different players are more often mixed together.
 */
const MAX_SHARED = { neverHeard: 4, heard: 24 };
/** A player that is moved off a bus fades out there in its next block. */
const FADE_BLOCKS = 2;

export interface IdlePlayer {
  /** Whether the game has given it something to play since it was last asked. Undefined where it cannot tell. */
  hasBeenFed(): boolean | undefined;
  wake(attack: VoiceInput["attack"]): void;
}

interface Shared {
  bus: InletBus;
  players: Set<IdlePlayer>;
  /** The first block that has not been checked for sound. */
  fromBlock: number;
  /** Until this block, it may hold the fade of one that has left. */
  fadesUntil: number;
}

export class IdleInlets {
  private shared: Shared[] = [];

  constructor(private readonly inlets: Inlets) {}

  /** Returns the bus to send it to. */
  join(player: IdlePlayer, gain: number, wasHeard: boolean): InletBus {
    const max = wasHeard ? MAX_SHARED.heard : MAX_SHARED.neverHeard;
    if (this.shared.length < max && this.shared.every(({ players }) => players.size > 0))
      this.shared.push({
        bus: this.inlets.take(gain),
        players: new Set(),
        fromBlock: native.currentBlock(),
        fadesUntil: 0,
      });
    const emptiest = this.shared.reduce((best, other) => (other.players.size < best.players.size ? other : best));
    emptiest.players.add(player);
    return emptiest.bus;
  }

  leave(player: IdlePlayer): void {
    for (const { players } of this.shared) players.delete(player);
  }

  /** In each physics step. The players that it wakes must be moved in that same step. */
  wake(): void {
    if (this.shared.length === 0) return;
    for (const { bus, players } of this.shared) if (players.size === 0) this.inlets.give(bus, undefined, true);
    this.shared = this.shared.filter(({ players }) => players.size > 0);
    for (const shared of this.shared) {
      const soundedAt = native.inletSoundedAt(shared.bus.inlet);
      if (soundedAt >= shared.fromBlock) this.wakeOn(shared, soundedAt >= shared.fadesUntil);
    }
  }

  /** `isSure` where the sound cannot be a fade, so that one of the players must have made it. */
  private wakeOn(shared: Shared, isSure: boolean): void {
    const { bus, fromBlock } = shared;
    const players = [...shared.players];
    const answers = players.map((player) => player.hasBeenFed());
    const answering = (answer: boolean | undefined) => players.filter((_, index) => answers[index] === answer);
    const likeliest = isSure ? [answering(true), answering(undefined), players] : [answering(true)];
    const woken = likeliest.find(({ length }) => length > 0) ?? [];
    // The starts of several are mixed. Each plays its share, which is exact where they are the same sound.
    for (const player of woken) player.wake({ inlet: bus.inlet, fromBlock, gain: 1 / woken.length });
    shared.fromBlock = native.currentBlock();
    if (woken.length > 0) shared.fadesUntil = shared.fromBlock + FADE_BLOCKS;
  }
}
