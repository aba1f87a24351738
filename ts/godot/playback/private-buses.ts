// The buses that Earshot adds to the game's own while it runs.
import { type AudioBusLayout, type AudioEffect, AudioServer, AudioBusLayout as Layout } from "../generated/godot.ts";

export const PRIVATE_PREFIX = "Earshot: ";

function isPrivateBus(name: string): boolean {
  return name.startsWith(PRIVATE_PREFIX);
}

export function gameBusNames(): string[] {
  const names = Array.from({ length: AudioServer.get_bus_count() }, (_, index) => AudioServer.get_bus_name(index));
  return names.filter((name) => !isPrivateBus(name));
}

function whileLocked(edit: () => void): void {
  AudioServer.lock();
  try {
    edit();
  } finally {
    AudioServer.unlock();
  }
}

export function removeBus(name: string): void {
  const bus = AudioServer.get_bus_index(name);
  if (bus > 0) AudioServer.remove_bus(bus);
}

/** Puts it last, in the place of any that has its name. */
export function appendBus(name: string, send: string, effects: AudioEffect[]): void {
  whileLocked(() => {
    removeBus(name);
    const bus = AudioServer.get_bus_count();
    AudioServer.add_bus();
    AudioServer.set_bus_name(bus, name);
    AudioServer.set_bus_send(bus, send);
    for (const effect of effects) AudioServer.add_bus_effect(bus, effect);
  });
}

/** Whether the bus comes after the one with index `after`, and its last effect is this one and at work. */
export function isInPlace(name: string, effect: AudioEffect, after: number): boolean {
  const bus = AudioServer.get_bus_index(name);
  if (bus <= Math.max(after, 0) || AudioServer.is_bus_bypassing_effects(bus)) return false;
  const last = AudioServer.get_bus_effect_count(bus) - 1;
  return last >= 0 && AudioServer.get_bus_effect(bus, last)?.get_instance_id() === effect.get_instance_id();
}

/** The buses that stay audible while some are soloed: those, and all that they send through. */
export function soloedBuses(): Set<number> {
  const soloed = new Set<number>();
  for (let first = AudioServer.get_bus_count() - 1; first >= 0; first--) {
    if (!AudioServer.is_bus_solo(first) || isPrivateBus(AudioServer.get_bus_name(first))) continue;
    for (let bus = first; !soloed.has(bus); ) {
      soloed.add(bus);
      const send = AudioServer.get_bus_index(AudioServer.get_bus_send(bus));
      bus = send >= 0 && send < bus ? send : 0;
    }
  }
  return soloed;
}

/** A bus that sends to a soloed one is silent unless it is soloed too. */
export function followSolo(name: string, target: string, soloed: Set<number>): void {
  const bus = AudioServer.get_bus_index(name);
  const isSolo = soloed.has(Math.max(AudioServer.get_bus_index(target), 0));
  if (AudioServer.is_bus_solo(bus) !== isSolo) AudioServer.set_bus_solo(bus, isSolo);
}

export function layoutWithoutPrivateBuses(): AudioBusLayout {
  const [whole, own] = [AudioServer.generate_bus_layout(), Layout.make()];
  const kept = Array.from({ length: AudioServer.get_bus_count() }, (_, bus) => bus).filter(
    (bus) => !isPrivateBus(AudioServer.get_bus_name(bus)),
  );
  for (const { name } of whole?.get_property_list() ?? []) {
    const [, bus, rest] = /^bus\/(\d+)\/(.*)$/.exec(name as string) ?? [];
    const index = kept.indexOf(Number(bus));
    if (index >= 0) own.set(`bus/${index}/${rest}`, whole?.get(name as string));
  }
  return own;
}
