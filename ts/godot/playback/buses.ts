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
import { type Lane, nameOfLane } from "./manner.ts";
import type { Treatment } from "./mixing.ts";
import { appendBus, followSolo, isInPlace, PRIVATE_PREFIX, removeBus } from "./private-buses.ts";

const SILENCE_FRAMES = 64;
/** The renderer has 64, and 12 are kept for the lanes of Master. */
const MOST_OTHER_OUTLETS = 52;

interface Outlet {
  /** The renderer's number for it. */
  number: number;
  name: string;
  target: string;
  lane: Lane;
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
    private readonly treatmentOf: (lane: Lane) => Treatment,
  ) {}

  get areAsleep(): boolean {
    return native.instancesMade(this.mix) !== this.wokenInstances;
  }

  /** The renderer's number for one of the game's buses. While there is no bus of that name, it sends to Master. */
  open(target: string, lane: Lane): number {
    const name = PRIVATE_PREFIX + target + nameOfLane(lane);
    const known = this.outlets.get(name);
    if (known) return known.number;
    const number = this.freeNumberFor(target);
    if (number === undefined) {
      warnOnce(
        `Earshot plays on at most ${MOST_OTHER_OUTLETS} buses besides Master, so "${target}" is heard on Master.`,
      );
      return this.open("Master", lane);
    }
    const outlet = { number, name, target, lane, effect: native.openBus(this.mix, number) };
    this.outlets.set(name, outlet);
    this.treat(outlet);
    this.attach(outlet);
    return number;
  }

  /** Call it when a lane's treatment may have changed. */
  treatAll(): void {
    for (const outlet of this.outlets.values()) this.treat(outlet);
  }

  /** Follows whatever the game has done to its layout. Returns the index of its last bus. */
  mend(soloed: Set<number>): number {
    for (const outlet of this.outlets.values()) {
      const { target } = outlet;
      // A bus can only send to one before it.
      if (!isInPlace(outlet.name, outlet.effect, AudioServer.get_bus_index(target))) this.attach(outlet);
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

  private treat({ number, lane }: Outlet): void {
    const { gain, isPaused, lowPassHz } = this.treatmentOf(lane);
    native.treatBus(this.mix, number, gain, Number(isPaused), lowPassHz);
  }

  private freeNumberFor(target: string): number | undefined {
    const others = [...this.outlets.values()].filter((outlet) => outlet.target !== "Master");
    if (target === "Master" || others.length < MOST_OTHER_OUTLETS) return this.outlets.size;
    const gone = others.find((outlet) => AudioServer.get_bus_index(outlet.target) < 0);
    if (!gone) return undefined;
    this.outlets.delete(gone.name);
    removeBus(gone.name);
    return gone.number;
  }

  private attach({ name, target, effect }: Outlet): void {
    appendBus(name, target, [stayAwake(name), effect]);
  }
}
