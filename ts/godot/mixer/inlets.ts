// Inlets: the private buses that carry stock players' audio into Earshot. Each such player with a voice has one.

import { type AudioEffect, AudioServer } from "../../bindings/generated/godot.ts";
import { type Inlet, type NativeVoice, native } from "../../bindings/native.ts";
import { VoiceState } from "../../shared/layouts.ts";
import {
  editBuses,
  followSolo,
  hasGameBusAfter,
  lastGameBus,
  PRIVATE_PREFIX,
  placeBus,
  removeBus,
} from "./private-buses.ts";

/**
 * An inlet that has been unused for this long is removed. Chosen by hand: a spare one costs mixing time, and adding one
 * waits for the mixer.
 */
const SPARE_SECONDS = 3;
/**
 * Spare inlets that are kept, so that a new sound need not wait for the mixer. Chosen by hand: each costs mixing time.
 */
const READY_INLETS = 2;
/**
 * Adding a bus waits for the mixer, so half as many again are added at once, up to this. Chosen by hand: more hold the
 * mixer's lock for longer.
 */
const MAX_ADDED_AT_ONCE = 8;
/**
 * The shortest time between moves. An inlet that moves past a bus of the game's leaves a gap for good, so buses made in
 * a row share one move. Chosen by hand: until the move, inlets are one block late.
 */
const MOVE_SECONDS = 2;
/**
 * Inlets do not move past a bus with a higher index. Godot refuses a `bus_count` over 255. Chosen by hand, to leave
 * room for the inlets.
 */
const LAST_PASSED_BUS = 160;

export interface InletBus {
  name: string;
  inlet: Inlet;
  effect: AudioEffect;
  /** Where the sound goes on to as it is, if anywhere. */
  send?: string;
}

interface ReturnedInlet {
  bus: InletBus;
  /** It may still be fading. */
  voice?: NativeVoice;
  /** A player may still be sent to its name. */
  isNamed: boolean;
  sinceSeconds: number;
}

const isRead = ({ voice }: ReturnedInlet) => voice !== undefined && native.voiceState(voice) === VoiceState.playing;
const isFree = (returned: ReturnedInlet) => !returned.isNamed && !isRead(returned);

export class Inlets {
  private readonly buses = new Set<InletBus>();
  /** The longest unused first. */
  private returned: ReturnedInlet[] = [];
  private serial = 0;
  private seconds = 0;
  private movedSeconds = -Infinity;
  private isAnyLate = false;

  /** `lastOutputBus` gives the index of the last bus that the renderer plays on. */
  constructor(private readonly lastOutputBus: () => number) {}

  /** False also where there is none yet. */
  get areAllTaken(): boolean {
    return this.buses.size > 0 && !this.returned.some(isFree);
  }

  /** Whether `repairLayout` would now move those that are late. */
  get isMoveDue(): boolean {
    return this.isAnyLate && this.mayMove();
  }

  get names(): string[] {
    return Array.from(this.buses, ({ name }) => name);
  }

  /** After this, the next `take` does not wait for the mixer. */
  prepare(): void {
    if (!this.returned.some(isFree)) editBuses(() => this.renameStale() || this.grow());
  }

  take(gain: number, send?: string): InletBus {
    this.prepare();
    const [{ bus }] = this.returned.splice(this.returned.findLastIndex(isFree), 1);
    this.tune(bus, gain, send);
    return bus;
  }

  /** For a player that is still sent to a name that it has given back. It is heard there with no physics step. */
  takeAs(name: string, gain: number): InletBus {
    return editBuses(() => {
      const stale = this.returned.find(({ bus }) => bus.name === name);
      if (stale) {
        stale.voice = undefined;
        this.renameStale();
      }
      // A saved layout may have brought the name back.
      removeBus(name);
      const bus = this.take(gain);
      const index = AudioServer.get_bus_index(bus.name);
      if (index > 0) AudioServer.set_bus_name(index, name);
      bus.name = name;
      return bus;
    });
  }

  /** It is free once `voice` has faded. `isNamed` where a player that plays on may still be sent there. */
  give(bus: InletBus, voice: NativeVoice | undefined, isNamed: boolean): void {
    if (this.buses.has(bus)) this.returned.push({ bus, voice, isNamed, sinceSeconds: this.seconds });
  }

  tune(bus: InletBus, gain: number, send?: string): void {
    native.configureInlet(bus.inlet, gain, Number(send !== undefined));
    const index = send === bus.send ? -1 : AudioServer.get_bus_index(bus.name);
    if (index > 0) AudioServer.set_bus_send(index, send ?? "Master");
    bus.send = send;
  }

  /** Each frame. It takes the mixer's lock only where `mayLock` says so. */
  update(seconds: number, mayLock: () => boolean): void {
    this.seconds = seconds;
    const { returned } = this;
    if (returned.length === 0) return;
    const isSpare = (entry: ReturnedInlet) =>
      seconds - entry.sinceSeconds > SPARE_SECONDS && !isRead(entry) && !hasGameBusAfter(entry.bus.name);
    const spare = returned.slice(0, -READY_INLETS).filter(isSpare);
    const isStale = returned.some((entry) => entry.isNamed && !isRead(entry));
    if (!(isStale || spare.length > 0) || !mayLock()) return;
    editBuses(() => {
      for (const { bus } of spare) {
        removeBus(bus.name);
        this.buses.delete(bus);
      }
      this.returned = this.returned.filter(({ bus }) => this.buses.has(bus));
      this.renameStale();
    });
  }

  /** Godot mixes the last bus first, so an inlet after every output bus is heard in the same block. */
  repairLayout(soloed: Set<number>): void {
    const lastOutputBus = this.lastOutputBus();
    const isHeldBack = (name: string) => hasGameBusAfter(name) && AudioServer.get_bus_index(name) < lastOutputBus;
    if (this.mayMove() && this.names.some(isHeldBack)) {
      this.movedSeconds = this.seconds;
      editBuses(() => this.place(soloed, true));
    } else this.place(soloed, false);
  }

  close(): void {
    for (const { name } of this.buses) removeBus(name);
    this.buses.clear();
    this.returned = [];
  }

  private mayMove(): boolean {
    return this.seconds - this.movedSeconds >= MOVE_SECONDS && lastGameBus() <= LAST_PASSED_BUS;
  }

  private place(soloed: Set<number>, passesGameBuses: boolean): void {
    const anchor = AudioServer.get_bus_name(this.lastOutputBus());
    for (const { name, effect, send } of this.buses) {
      const after = !passesGameBuses && hasGameBusAfter(name) ? 0 : AudioServer.get_bus_index(anchor);
      placeBus(name, send ?? "Master", [effect], Math.max(after, send ? AudioServer.get_bus_index(send) : 0));
      followSolo(name, send, soloed);
    }
    this.isAnyLate = false;
    const firstMixed = AudioServer.get_bus_index(anchor);
    for (const { name, inlet } of this.buses) {
      const isLate = AudioServer.get_bus_index(name) < firstMixed;
      native.setInletLate(inlet, Number(isLate));
      this.isAnyLate ||= isLate;
    }
    native.setInletsBehind(Number(this.isAnyLate));
  }

  private newBus(): InletBus {
    const inlet = native.createInlet();
    return {
      name: `${PRIVATE_PREFIX}player ${++this.serial}`,
      inlet,
      effect: native.inletEffect(inlet),
      send: undefined,
    };
  }

  /**
   * A player that is sent to a name which is gone plays on Master, far too faintly to be heard. A saved layout may
   * bring the name back with its effect, so nothing reads that effect's inlet again.
   */
  private renameStale(): boolean {
    const stale = this.returned.filter((returned) => returned.isNamed && !isRead(returned));
    const lastOutputBus = this.lastOutputBus();
    for (const returned of stale) {
      const { bus } = returned;
      const index = AudioServer.get_bus_index(bus.name);
      Object.assign(bus, this.newBus());
      returned.isNamed = false;
      if (index > 0) AudioServer.set_bus_name(index, bus.name);
      placeBus(bus.name, "Master", [bus.effect], index > 0 ? 0 : lastOutputBus);
      native.setInletLate(bus.inlet, Number(index > 0 && index < lastOutputBus));
    }
    return stale.length > 0;
  }

  private grow(): void {
    for (let count = Math.min(READY_INLETS + 1 + (this.buses.size >> 1), MAX_ADDED_AT_ONCE); count > 0; count--) {
      const bus = this.newBus();
      this.buses.add(bus);
      placeBus(bus.name, "Master", [bus.effect], this.lastOutputBus());
      this.give(bus, undefined, false);
    }
  }
}
