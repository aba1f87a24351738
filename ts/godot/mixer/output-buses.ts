// The buses that carry Earshot's output. Each of the game's buses that it plays on gets a private one that sends to it.
// The game's own effects keep their indices, and its volume, mute and effects act on the reverb too.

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
import { MAX_BUSES } from "../../shared/constants.ts";
import { nameOfSubmix, type Submix } from "../playback/playback-flags.ts";
import { hiddenParent } from "../runtime/step-node.ts";
import type { BusControls } from "./mix-state.ts";
import { followSolo, PRIVATE_PREFIX, placeBus, removeBus } from "./private-buses.ts";

const SILENCE_FRAMES = 64;
/** Of the renderer's buses, 12 are kept for the submixes of Master. */
const MAX_OTHER_BUSES = MAX_BUSES - 12;

interface OutputBus {
  /** The renderer's number for it. */
  number: number;
  name: string;
  target: string;
  submix: Submix;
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

const nameOfOutputBus = (target: string, submix: Submix) => `${PRIVATE_PREFIX}to ${target}${nameOfSubmix(submix)}`;

export class OutputBuses {
  private readonly outputBuses = new Map<string, OutputBus>();
  private wokenInstances = 0;

  constructor(
    private readonly mix: Mix,
    private readonly busControlsOf: (submix: Submix) => BusControls,
  ) {}

  get isEmpty(): boolean {
    return this.outputBuses.size === 0;
  }

  get names(): string[] {
    return [...this.outputBuses.keys()];
  }

  /** The index of the last of them in Godot's layout. */
  get lastIndex(): number {
    return Math.max(0, ...this.names.map((name) => AudioServer.get_bus_index(name)));
  }

  numberOf(target: string, submix: Submix): number | undefined {
    return this.outputBuses.get(nameOfOutputBus(target, submix))?.number;
  }

  /** The renderer's number for one of the game's buses. It is heard after `repairLayout` and `wake`. */
  open(target: string, submix: Submix): number {
    const name = nameOfOutputBus(target, submix);
    const known = this.outputBuses.get(name);
    if (known) return known.number;
    const number = this.freeNumberFor(target);
    if (number === undefined) {
      warnOnce(`Earshot plays on at most ${MAX_OTHER_BUSES} buses besides Master, so "${target}" is heard on Master.`);
      return this.open("Master", submix);
    }
    const outputBus = { number, name, target, submix, effects: [stayAwake(name), native.openBus(this.mix, number)] };
    this.outputBuses.set(name, outputBus);
    this.applyControls(outputBus);
    return number;
  }

  /** Call it when a submix's gain, pause or low-pass may have changed. */
  updateControls(): void {
    for (const outputBus of this.outputBuses.values()) this.applyControls(outputBus);
  }

  /**
   * Follows whatever the game has done to its layout. While there is no bus of its name, an output bus sends to Master.
   */
  repairLayout(soloed: Set<number>): void {
    // A bus can only send to one before it.
    for (const { name, target, effects } of this.outputBuses.values())
      placeBus(name, target, effects, AudioServer.get_bus_index(target));
    for (const { name, target } of this.outputBuses.values()) followSolo(name, target, soloed);
    native.setFirstBus(this.mix, this.outputBuses.get(AudioServer.get_bus_name(this.lastIndex))?.number ?? -1);
  }

  /** Godot puts a bus to sleep whenever it rebuilds it. */
  wake(): void {
    const made = native.instancesMade(this.mix);
    const parent = made !== this.wokenInstances && hiddenParent();
    if (!parent) return;
    this.wokenInstances = made;
    for (const { name } of this.outputBuses.values()) wake(parent, name);
  }

  /** The audio server outlives the addon, and must not be left with its effects. */
  close(): void {
    for (const { name } of this.outputBuses.values()) removeBus(name);
    this.outputBuses.clear();
  }

  private applyControls({ number, submix }: OutputBus): void {
    const { gain, isPaused, lowPassHz } = this.busControlsOf(submix);
    native.setBusControls(this.mix, number, gain, Number(isPaused), lowPassHz);
  }

  private freeNumberFor(target: string): number | undefined {
    const others = [...this.outputBuses.values()].filter((outputBus) => outputBus.target !== "Master");
    if (target === "Master" || others.length < MAX_OTHER_BUSES) return this.outputBuses.size;
    const gone = others.find((outputBus) => AudioServer.get_bus_index(outputBus.target) < 0);
    if (!gone) return undefined;
    this.outputBuses.delete(gone.name);
    removeBus(gone.name);
    return gone.number;
  }
}
