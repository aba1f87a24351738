// Each bus that carries Earshot's sound gets a private one that sends to it. The game's own effects keep their
// indices, and its volume, mute and effects act on the reverb too.
import { warnOnce } from "../bridge/log.ts";
import { type Mix, native } from "../bridge/native.ts";
import {
  type AudioEffect,
  AudioEffectCompressor,
  AudioServer,
  AudioStreamPlayer,
  AudioStreamWAV,
  Node,
} from "../generated/godot.ts";
import { appendBus, followSolo, isInPlace, PRIVATE_PREFIX, removeBus } from "./private-buses.ts";

const SILENCE_FRAMES = 64;
/** The renderer has 32, and one is kept for Master. */
const MOST_OTHER_BUSES = 31;

interface Outlet {
  /** The renderer's number for it. */
  number: number;
  name: string;
  effect: AudioEffect;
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

/** A playback that is stopped at once is still mixed for one block, which starts the compressor on every channel. */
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

export class Buses {
  private readonly outlets = new Map<string, Outlet>();
  private wokenInstances = 0;

  constructor(
    private readonly mix: Mix,
    private readonly root: Node,
  ) {}

  get areAsleep(): boolean {
    return native.instancesMade(this.mix) !== this.wokenInstances;
  }

  /** The renderer's number for one of the game's buses. While there is no bus of that name, it sends to Master. */
  open(target: string): number {
    const known = this.outlets.get(target);
    if (known) return known.number;
    const number = this.freeNumberFor(target);
    if (number === undefined) {
      warnOnce(`Earshot plays on at most ${MOST_OTHER_BUSES} buses besides Master, so "${target}" is heard on Master.`);
      return this.open("Master");
    }
    const outlet = { number, name: PRIVATE_PREFIX + target, effect: native.openBus(this.mix, number) };
    this.outlets.set(target, outlet);
    this.attach(outlet, target);
    return number;
  }

  /** Follows whatever the game has done to its layout. Returns the index of its last bus. */
  mend(soloed: Set<number>): number {
    for (const [target, outlet] of this.outlets) {
      // A bus can only send to one before it.
      if (!isInPlace(outlet.name, outlet.effect, AudioServer.get_bus_index(target))) this.attach(outlet, target);
      followSolo(outlet.name, target, soloed);
    }
    return Math.max(0, ...[...this.outlets.values()].map(({ name }) => AudioServer.get_bus_index(name)));
  }

  /** Call it where a node may be added to the root, which is not while that is setting up its children. */
  wake(): void {
    this.wokenInstances = native.instancesMade(this.mix);
    for (const { name } of this.outlets.values()) wake(this.root, name);
  }

  /** The audio server outlives the addon, and must not be left with its effects. */
  close(): void {
    for (const { name } of this.outlets.values()) removeBus(name);
    this.outlets.clear();
  }

  private freeNumberFor(target: string): number | undefined {
    const others = this.outlets.size - Number(this.outlets.has("Master"));
    if (target === "Master" || others < MOST_OTHER_BUSES) return this.outlets.size;
    const gone = [...this.outlets].find(([name]) => AudioServer.get_bus_index(name) < 0);
    if (!gone) return undefined;
    this.outlets.delete(gone[0]);
    removeBus(gone[1].name);
    return gone[1].number;
  }

  private attach({ name, effect }: Outlet, target: string): void {
    appendBus(name, target, [stayAwake(name), effect]);
  }
}
