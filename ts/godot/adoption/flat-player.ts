// An AudioStreamPlayer that excites the room: it is heard as it is, and its echoes as if it were at the listener.
import type { Transform } from "../../acoustics/vector.ts";
import { type NativeVoice, native, type VoiceInput } from "../bridge/native.ts";
import { AudioServer, type AudioStreamPlayer } from "../generated/godot.ts";
import { isInTree } from "../nodes.ts";
import { DEFAULT_CHARACTER, inTheHead } from "../playback/character.ts";
import type { InletBus } from "../playback/inlets.ts";
import { IN_THE_WORLD, type Manner, playsWhilePaused } from "../playback/manner.ts";
import type { Output } from "../playback/output.ts";
import { type Emitter, Sound, type SoundInput } from "../playback/sound.ts";
import type { Runtime } from "../runtime.ts";

/** It has a voice for as long as it lasts, since it is outside the budget. */
class FlatInput implements SoundInput {
  readonly isGameFed = false;
  private voice?: NativeVoice;

  constructor(
    private readonly output: Output,
    private readonly bus: InletBus,
  ) {}

  startsIdle(): boolean {
    return false;
  }

  soundedAt(): number {
    return native.inletSoundedAt(this.bus.inlet);
  }

  connect(_: Output, start: (input: VoiceInput) => NativeVoice): void {
    this.voice = start({ input: this.bus.inlet });
  }

  /** The player itself is still heard, through its inlet. */
  disconnect(): void {}

  close(): void {
    this.output.inlets.give(this.bus, this.voice, false);
  }
}

export class FlatPlayer implements Emitter {
  readonly character = inTheHead(DEFAULT_CHARACTER);
  busName: string;
  private readonly bus: InletBus;
  private readonly sound: Sound;

  /** The player starts on its bus at the very call of `play`, so its bus stays overridden for as long as this lasts. */
  constructor(
    private readonly player: AudioStreamPlayer,
    private readonly running: Runtime,
  ) {
    this.busName = player.get_bus();
    this.bus = running.output.inlets.take(1, this.busName);
    this.sound = new Sound(this, new FlatInput(running.output, this.bus), Infinity);
    running.scheduler.startAtOnce(this.sound);
    player.set_bus(this.bus.name);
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
    // While a new layout lacks the inlet, the player reads as on Master.
    if (name === this.bus.name || (name === "Master" && AudioServer.get_bus_index(this.bus.name) < 0)) return;
    this.busName = name;
    this.running.output.inlets.tune(this.bus, 1, name);
    this.player.set_bus(this.bus.name);
  }

  release(): void {
    const { player, bus, sound } = this;
    const isSent = native.isAlive(player) && (player.get_bus() === bus.name || AudioServer.get_bus_index(bus.name) < 0);
    if (isSent) player.set_bus(this.busName);
    sound.stop();
  }
}
