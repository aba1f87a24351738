// Each bus that carries Earshot's sound gets a private one that sends to it. The game's own effects keep their
// indices, and its volume, mute and effects act on the reverb too.

import {
  type AudioEffect,
  AudioEffectCompressor,
  AudioServer,
  AudioStreamPlayer,
  AudioStreamWAV,
  Node,
} from "../../bindings/generated/godot.ts";
import { warnOnce } from "../../bindings/log.ts";
import { type Mix, native } from "../../bindings/native.ts";
import { type Lane, nameOfLane } from "../playback/playback-flags.ts";
import { hiddenParent } from "../runtime/step-node.ts";
import type { Treatment } from "./mix-state.ts";
import { followSolo, PRIVATE_PREFIX, placeBus, removeBus } from "./private-buses.ts";

const SILENCE_FRAMES = 64;
/** The renderer has 64, and 12 are kept for the lanes of Master. */
const MOST_OTHER_OUTLETS = 52;

interface Outlet {
  /** The renderer's number for it. */
  number: number;
  name: string;
  target: string;
  lane: Lane;
  effects: AudioEffect[];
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
function wake(parent: Node, bus: string): void {
  const silence = AudioStreamWAV.make();
  silence.set_data(new Uint8Array(SILENCE_FRAMES));
  const player = AudioStreamPlayer.make();
  player.set_stream(silence);
  player.set_bus(bus);
  player.set_process_mode(Node.PROCESS_MODE_ALWAYS);
  parent.add_child(player);
  player.play();
  player.stop();
  native.destroy(player);
}

const nameOfOutlet = (target: string, lane: Lane) => `${PRIVATE_PREFIX}to ${target}${nameOfLane(lane)}`;

export class Buses {
  private readonly outlets = new Map<string, Outlet>();
  private wokenInstances = 0;

  constructor(
    private readonly mix: Mix,
    private readonly treatmentOf: (lane: Lane) => Treatment,
  ) {}

  get isEmpty(): boolean {
    return this.outlets.size === 0;
  }

  get names(): string[] {
    return [...this.outlets.keys()];
  }

  /** The index of the last of them in Godot's layout. */
  get lastIndex(): number {
    return Math.max(0, ...this.names.map((name) => AudioServer.get_bus_index(name)));
  }

  numberOf(target: string, lane: Lane): number | undefined {
    return this.outlets.get(nameOfOutlet(target, lane))?.number;
  }

  /** The renderer's number for one of the game's buses. It is heard after `mend` and `wake`. */
  open(target: string, lane: Lane): number {
    const name = nameOfOutlet(target, lane);
    const known = this.outlets.get(name);
    if (known) return known.number;
    const number = this.freeNumberFor(target);
    if (number === undefined) {
      warnOnce(
        `Earshot plays on at most ${MOST_OTHER_OUTLETS} buses besides Master, so "${target}" is heard on Master.`,
      );
      return this.open("Master", lane);
    }
    const outlet = { number, name, target, lane, effects: [stayAwake(name), native.openBus(this.mix, number)] };
    this.outlets.set(name, outlet);
    this.treat(outlet);
    return number;
  }

  /** Call it when a lane's treatment may have changed. */
  treatAll(): void {
    for (const outlet of this.outlets.values()) this.treat(outlet);
  }

  /** Follows whatever the game has done to its layout. While there is no bus of its name, an outlet sends to Master. */
  mend(soloed: Set<number>): void {
    // A bus can only send to one before it.
    for (const { name, target, effects } of this.outlets.values())
      placeBus(name, target, effects, AudioServer.get_bus_index(target));
    for (const { name, target } of this.outlets.values()) followSolo(name, target, soloed);
    native.setFirstBus(this.mix, this.outlets.get(AudioServer.get_bus_name(this.lastIndex))?.number ?? -1);
  }

  /** Godot puts a bus to sleep whenever it rebuilds it. */
  wake(): void {
    const made = native.instancesMade(this.mix);
    const parent = made !== this.wokenInstances && hiddenParent();
    if (!parent) return;
    this.wokenInstances = made;
    for (const { name } of this.outlets.values()) wake(parent, name);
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
}
