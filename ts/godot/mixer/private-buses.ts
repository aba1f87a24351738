// The buses that Earshot adds to the game's own while it runs.
import {
  type AudioBusLayout,
  type AudioEffect,
  AudioServer,
  AudioBusLayout as Layout,
} from "../../bindings/generated/godot.ts";
import { withoutSignals } from "../runtime/step-node.ts";

/** Options menus commonly leave out the buses whose names begin with an underscore. */
export const PRIVATE_PREFIX = "_Earshot ";
/** An empty bus that keeps the indices of the game's buses after it. */
const GAP_NAME = `${PRIVATE_PREFIX}gap`;

export function isPrivateBus(name: string): boolean {
  return name.startsWith(PRIVATE_PREFIX);
}

export function gameBusNames(): string[] {
  const names = Array.from({ length: AudioServer.get_bus_count() }, (_, index) => AudioServer.get_bus_name(index));
  return names.filter((name) => !isPrivateBus(name));
}

let isEditing = false;

/** The mixer sees the edits all at once. Godot would signal each to every player in the game. */
export function editBuses<Result>(edit: () => Result): Result {
  if (isEditing) return edit();
  isEditing = true;
  AudioServer.lock();
  try {
    return withoutSignals(AudioServer, edit);
  } finally {
    AudioServer.unlock();
    isEditing = false;
  }
}

export function lastGameBus(): number {
  let bus = AudioServer.get_bus_count() - 1;
  while (isPrivateBus(AudioServer.get_bus_name(bus))) bus--;
  return bus;
}

export function hasGameBusAfter(name: string): boolean {
  const bus = AudioServer.get_bus_index(name);
  return bus > 0 && bus < lastGameBus();
}

function setEffects(bus: number, effects: AudioEffect[]): void {
  while (AudioServer.get_bus_effect_count(bus) > 0) AudioServer.remove_bus_effect(bus, 0);
  for (const effect of effects) AudioServer.add_bus_effect(bus, effect);
}

/** Games keep the indices of their buses, so one with any of theirs after it is only emptied. */
export function removeBus(name: string): void {
  const bus = AudioServer.get_bus_index(name);
  if (bus <= 0) return;
  editBuses(() => {
    if (bus > lastGameBus()) {
      AudioServer.remove_bus(bus);
      return;
    }
    setEffects(bus, []);
    AudioServer.set_bus_solo(bus, false);
    if (!name.startsWith(GAP_NAME)) AudioServer.set_bus_name(bus, GAP_NAME);
  });
}

/** Removes what a saved layout has brought back, and the gaps that are no longer needed. */
export function removeOtherPrivateBuses(kept: Set<string>): void {
  const last = lastGameBus();
  for (let bus = AudioServer.get_bus_count() - 1; bus > 0; bus--) {
    const name = AudioServer.get_bus_name(bus);
    if (isPrivateBus(name) && !kept.has(name) && (bus > last || !name.startsWith(GAP_NAME))) removeBus(name);
  }
}

function hasEffects(bus: number, effects: AudioEffect[]): boolean {
  const isThere = (effect: AudioEffect, index: number) =>
    AudioServer.get_bus_effect(bus, index)?.get_instance_id() === effect.get_instance_id();
  return AudioServer.get_bus_effect_count(bus) === effects.length && effects.every(isThere);
}

function addBus(name: string, after: number): number {
  let bus = after + 1;
  while (bus < AudioServer.get_bus_count() && !AudioServer.get_bus_name(bus).startsWith(GAP_NAME)) bus++;
  if (bus === AudioServer.get_bus_count()) AudioServer.add_bus();
  AudioServer.set_bus_name(bus, name);
  return bus;
}

/** Makes it stand after the bus with index `after`, with just these effects, whatever the game has done to it. */
export function placeBus(name: string, send: string, effects: AudioEffect[], after: number): void {
  let bus = AudioServer.get_bus_index(name);
  if (bus <= Math.max(after, 0)) {
    const anchor = AudioServer.get_bus_name(Math.max(after, 0));
    editBuses(() => {
      removeBus(name);
      bus = addBus(name, AudioServer.get_bus_index(anchor));
    });
  }
  if (!hasEffects(bus, effects)) editBuses(() => setEffects(bus, effects));
  for (const index of effects.keys()) AudioServer.set_bus_effect_enabled(bus, index, true);
  AudioServer.set_bus_send(bus, send);
  AudioServer.set_bus_bypass_effects(bus, false);
  AudioServer.set_bus_mute(bus, false);
  AudioServer.set_bus_volume_db(bus, 0);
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
export function followSolo(name: string, target: string | undefined, soloed: Set<number>): void {
  const bus = AudioServer.get_bus_index(name);
  const isSolo = target !== undefined && soloed.has(Math.max(AudioServer.get_bus_index(target), 0));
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
