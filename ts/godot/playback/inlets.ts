// The private buses that stock players are sent to. Each feeds one voice.
import { type Inlet, native, VoiceState } from "../bridge/native.ts";
import { type AudioEffect, AudioServer } from "../generated/godot.ts";
import { appendBus, followSolo, isInPlace, PRIVATE_PREFIX, removeBus } from "./private-buses.ts";
import type { Sound } from "./sound.ts";

export const MOST_INLETS = 192;

export interface InletBus {
  name: string;
  inlet: Inlet;
  effect: AudioEffect;
  /** Where the sound goes on to as it is, if anywhere. */
  send?: string;
  /** False while something may still write to it or read from it. */
  isFree: () => boolean;
}

/** Stops the sound, and frees its bus once its voice has faded. */
export function retire(bus: InletBus, sound: Sound): void {
  sound.stop();
  bus.isFree = () => !sound.voice || native.voiceState(sound.voice) !== VoiceState.playing;
}

export class Inlets {
  private readonly buses: InletBus[] = [];

  get hasFree(): boolean {
    return this.buses.some(({ isFree }) => isFree());
  }

  /** Undefined where all are in use. */
  take(gain: number, send?: string): InletBus | undefined {
    const bus = this.buses.find(({ isFree }) => isFree()) ?? this.add();
    if (!bus) return undefined;
    bus.isFree = () => false;
    this.tune(bus, gain, send);
    return bus;
  }

  tune(bus: InletBus, gain: number, send?: string): void {
    native.tuneInlet(bus.inlet, gain, Number(send !== undefined));
    if (send !== bus.send) AudioServer.set_bus_send(AudioServer.get_bus_index(bus.name), send ?? "Master");
    bus.send = send;
  }

  /** Godot mixes the last bus first, so an inlet after every outlet is heard in the same block. */
  mend(lastOutlet: number, soloed: Set<number>): void {
    for (const { name, effect, send } of this.buses) {
      const after = Math.max(lastOutlet, send ? AudioServer.get_bus_index(send) : 0);
      if (!isInPlace(name, effect, after)) appendBus(name, send ?? "Master", [effect]);
      if (send) followSolo(name, send, soloed);
    }
  }

  close(): void {
    for (const { name } of this.buses.splice(0)) removeBus(name);
  }

  private add(): InletBus | undefined {
    if (this.buses.length >= MOST_INLETS) return undefined;
    const inlet = native.createInlet();
    const name = `${PRIVATE_PREFIX}player ${this.buses.length + 1}`;
    const bus = { name, inlet, effect: native.inletEffect(inlet), isFree: () => false };
    this.buses.push(bus);
    appendBus(name, "Master", [bus.effect]);
    return bus;
  }
}
