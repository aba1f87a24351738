// The few inlets that idle stock players share, so that the start of their next sound is kept for its voice.
import { native, type VoiceInput } from "../bridge/native.ts";
import type { InletBus, Inlets } from "./inlets.ts";

/** With more, fewer players wake together and have to do without their attack. */
const MOST_SHARED = 4;
/** A player that is moved off a bus fades out there in its next block. */
const FADE_BLOCKS = 2;

export interface IdlePlayer {
  /** False only where it is sure that the game has given it nothing to play. */
  mayHaveSounded(): boolean;
  wake(attack: VoiceInput["attack"]): void;
}

interface Shared {
  bus: InletBus;
  players: Set<IdlePlayer>;
  /** What came before this block is accounted for. */
  fromBlock: number;
}

export class IdleInlets {
  private shared: Shared[] = [];

  constructor(private readonly inlets: Inlets) {}

  /** Returns the bus to send it to. */
  join(player: IdlePlayer, gain: number): InletBus {
    if (this.shared.length < MOST_SHARED && this.shared.every(({ players }) => players.size > 0))
      this.shared.push({ bus: this.inlets.take(gain), players: new Set(), fromBlock: native.currentBlock() });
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
      const { bus, players, fromBlock } = shared;
      if (native.inletSoundedAt(bus.inlet) < fromBlock) continue;
      const likely = players.size > 1 ? [...players].filter((player) => player.mayHaveSounded()) : [];
      const woken = likely.length > 0 ? likely : [...players];
      // The attacks of several are mixed, and cannot be told apart.
      for (const player of woken) player.wake(woken.length === 1 ? { inlet: bus.inlet, fromBlock } : undefined);
      shared.fromBlock = native.currentBlock() + FADE_BLOCKS;
    }
  }
}
