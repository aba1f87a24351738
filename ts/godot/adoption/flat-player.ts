// An AudioStreamPlayer that excites the room: it is heard as it is, and its echoes as if it were at the listener.
import type { Transform } from "../../acoustics/vector.ts";
import { native } from "../bridge/native.ts";
import type { AudioStreamPlayer } from "../generated/godot.ts";
import { isInTree } from "../nodes.ts";
import { DEFAULT_CHARACTER, inTheHead } from "../playback/character.ts";
import { type InletBus, retire } from "../playback/inlets.ts";
import { IN_THE_WORLD, type Manner, playsWhilePaused } from "../playback/manner.ts";
import { type Emitter, Sound } from "../playback/sound.ts";
import type { Runtime } from "../runtime.ts";

export class FlatPlayer implements Emitter {
  readonly character = inTheHead(DEFAULT_CHARACTER);
  busName: string;
  private readonly sound: Sound;

  /** The player starts on its bus at the very call of `play`, so its bus stays overridden for as long as this lasts. */
  private constructor(
    private readonly player: AudioStreamPlayer,
    private readonly bus: InletBus,
    private readonly running: Runtime,
  ) {
    this.busName = player.get_bus();
    this.sound = new Sound(this, bus.inlet, Infinity);
    running.startAtOnce(this.sound);
    running.openBuses();
    player.set_bus(bus.name);
  }

  static join(player: AudioStreamPlayer, running: Runtime): FlatPlayer | undefined {
    const bus = running.output.inlets.take(1, player.get_bus());
    return bus && new FlatPlayer(player, bus, running);
  }

  /** It is there for as long as its node, playing or not, so it takes no place in the pool. */
  manner(): Manner {
    return { ...IN_THE_WORLD, kind: undefined, ignoresPause: playsWhilePaused(this.player) };
  }

  placement(): Transform | undefined {
    const { node } = this.running.ears;
    return node && isInTree(node) ? node.get_global_transform() : undefined;
  }

  soundEnded(): void {
    this.release();
  }

  /** Honours a bus that the game has set. */
  followBus(): void {
    const name = this.player.get_bus();
    if (name === this.bus.name) return;
    this.busName = name;
    this.running.output.inlets.tune(this.bus, 1, name);
    this.player.set_bus(this.bus.name);
  }

  release(): void {
    const { player, bus, sound } = this;
    if (native.isAlive(player) && player.get_bus() === bus.name) player.set_bus(this.busName);
    retire(bus, sound);
  }
}
