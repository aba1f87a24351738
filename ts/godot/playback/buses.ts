// Each bus that carries Earshot's sound gets a private one that sends to it. The game's own effects keep their
// indices, and its volume, mute and effects act on the reverb too.
import { type Mix, native } from "../bridge/native.ts";
import {
  type AudioEffect,
  AudioEffectCompressor,
  AudioServer,
  AudioStreamPlayer,
  AudioStreamWAV,
  Node,
} from "../generated/godot.ts";

const PREFIX = "Earshot: ";
const SILENCE_FRAMES = 64;
/** After the compressor. */
const EFFECT_INDEX = 1;

interface Outlet {
  /** The renderer's number for it. */
  number: number;
  name: string;
  effect: AudioEffect;
}

export function isPrivateBus(name: string): boolean {
  return name.startsWith(PREFIX);
}

/**
 * Godot drops the output of an effect on a bus where nothing plays. A compressor that listens to its own bus counts
 * as something playing there. A silent loop would too, but Godot reports one as a leak at exit.
 */
function stayAwake(bus: string): AudioEffect {
  const compressor = AudioEffectCompressor.make();
  compressor.set_sidechain(bus);
  return compressor;
}

/** A playback that is stopped at once is still mixed for one block, which starts the compressor. */
function wake(root: Node, bus: string): void {
  const silence = AudioStreamWAV.make();
  silence.set_data(new Uint8Array(SILENCE_FRAMES));
  const player = AudioStreamPlayer.make();
  player.set_stream(silence);
  player.set_bus(bus);
  player.set_process_mode(Node.PROCESS_MODE_ALWAYS);
  root.add_child(player, false, Node.INTERNAL_MODE_BACK);
  player.play();
  player.stop();
  native.destroy(player);
}

function whileLocked(edit: () => void): void {
  AudioServer.lock();
  try {
    edit();
  } finally {
    AudioServer.unlock();
  }
}

/** The buses that stay audible while some are soloed: those, and all that they send through. */
function soloedBuses(): Set<number> {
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

export class Buses {
  private readonly outlets = new Map<string, Outlet>();

  constructor(
    private readonly mix: Mix,
    private readonly root: Node,
  ) {}

  /** The renderer's number for one of the game's buses. */
  open(target: string): number {
    let outlet = this.outlets.get(target);
    if (!outlet) {
      const number = this.outlets.size;
      outlet = { number, name: PREFIX + target, effect: native.openBus(this.mix, number) };
      this.outlets.set(target, outlet);
    }
    this.mend();
    return outlet.number;
  }

  /** Follows whatever the game has done to its layout. */
  mend(): void {
    if (this.outlets.size === 0) return;
    for (const [target, outlet] of this.outlets) {
      if (!this.isInPlace(outlet, target)) this.attach(outlet, target);
    }
    const soloed = soloedBuses();
    for (const [target, { name }] of this.outlets) {
      const bus = AudioServer.get_bus_index(name);
      const isSolo = soloed.has(Math.max(AudioServer.get_bus_index(target), 0));
      if (AudioServer.is_bus_solo(bus) !== isSolo) AudioServer.set_bus_solo(bus, isSolo);
    }
  }

  /** The audio server outlives the addon, and must not be left with its effects. */
  close(): void {
    for (const { name } of this.outlets.values()) {
      const bus = AudioServer.get_bus_index(name);
      if (bus > 0) AudioServer.remove_bus(bus);
    }
    this.outlets.clear();
  }

  /** A bus can only send to one before it. */
  private isInPlace({ name, effect }: Outlet, target: string): boolean {
    const bus = AudioServer.get_bus_index(name);
    if (bus <= Math.max(AudioServer.get_bus_index(target), 0) || AudioServer.is_bus_bypassing_effects(bus))
      return false;
    if (AudioServer.get_bus_effect_count(bus) <= EFFECT_INDEX) return false;
    return AudioServer.get_bus_effect(bus, EFFECT_INDEX)?.get_instance_id() === effect.get_instance_id();
  }

  private attach({ name, effect }: Outlet, target: string): void {
    whileLocked(() => {
      const stale = AudioServer.get_bus_index(name);
      if (stale > 0) AudioServer.remove_bus(stale);
      const bus = AudioServer.get_bus_count();
      AudioServer.add_bus();
      AudioServer.set_bus_name(bus, name);
      AudioServer.set_bus_send(bus, target);
      AudioServer.add_bus_effect(bus, stayAwake(name));
      AudioServer.add_bus_effect(bus, effect);
    });
    wake(this.root, name);
  }
}
