// The flat players on one bus that excite the room. They are heard unchanged, with reflections and reverb as if they
// were at the listener, so one inlet and one voice serve them all.
import type { Transform } from "../../acoustics/math/vector.ts";
import { type NativeVoice, native, type VoiceInput } from "../../bindings/native.ts";
import { isInTree } from "../common/nodes.ts";
import type { InletBus } from "../mixer/inlets.ts";
import { IN_THE_WORLD, type PlaybackFlags } from "../playback/playback-flags.ts";
import { type Emitter, Sound, type SoundInput } from "../playback/sound.ts";
import { asFlatSource, DEFAULT_PARAMETERS } from "../playback/source-parameters.ts";
import { isIdleSince } from "../playback/voice-budget.ts";
import type { Runtime } from "../runtime/runtime.ts";

class FlatInput implements SoundInput {
  readonly isGameFed = false;

  constructor(
    private readonly bus: InletBus,
    private readonly fromBlock: number,
  ) {}

  startsIdle(): boolean {
    return false;
  }

  soundedAt(): number {
    return native.inletSoundedAt(this.bus.inlet);
  }

  connect(start: (input: VoiceInput) => NativeVoice): void {
    const { inlet } = this.bus;
    start({ input: inlet, attack: { inlet, fromBlock: this.fromBlock, gain: 1 } });
  }

  /** The players themselves are still heard, through the inlet. */
  disconnect(): void {}

  close(): void {}
}

export class FlatGroup implements Emitter {
  readonly parameters = asFlatSource(DEFAULT_PARAMETERS);
  /** A flat player starts on its bus at the very call of `play`, so it is sent here all the while. */
  readonly bus: InletBus;
  playerCount = 0;
  /** Undefined while they are idle. */
  private sound?: Sound;
  /**
   * While the players are idle, the first block that has not been checked for sound. Otherwise, the block in which they
   * last began.
   */
  private sinceBlock = native.currentBlock();

  constructor(
    readonly busName: string,
    readonly ignoresPause: boolean,
    private readonly running: Runtime,
  ) {
    // The blocks of an inlet are counted only while the renderer has a bus.
    running.output.openBus(busName, this.flags());
    this.bus = running.output.inlets.take(1, busName);
  }

  /** It takes no place in the pool. */
  flags(): PlaybackFlags {
    return { ...IN_THE_WORLD, kind: undefined, ignoresPause: this.ignoresPause };
  }

  placement(): Transform | undefined {
    const { node } = this.running.listenerPose;
    return node && isInTree(node) ? node.get_global_transform() : undefined;
  }

  soundEnded(): void {
    this.rest();
  }

  /** For a player that has begun to play. */
  wake(): void {
    const fromBlock = this.sinceBlock;
    this.sinceBlock = native.currentBlock();
    if (this.sound) return;
    this.sound = new Sound(this, new FlatInput(this.bus, fromBlock), Infinity);
    this.running.scheduler.startAtOnce(this.sound);
  }

  /** Starts the voice when the inlet has sound, and ends it after a silence. */
  follow(): void {
    const now = native.currentBlock();
    const soundedAt = native.inletSoundedAt(this.bus.inlet);
    if (this.sound) {
      if (isIdleSince(Math.max(soundedAt, this.sinceBlock))) this.rest();
    } else if (soundedAt >= this.sinceBlock) this.wake();
    // A late inlet writes the block before the present one.
    else this.sinceBlock = now - 1;
  }

  close(): void {
    const voice = this.sound?.voice;
    this.sound?.stop();
    this.running.output.inlets.give(this.bus, voice, false);
  }

  private rest(): void {
    if (this.sound) this.running.voices.retire(this.sound);
    this.sound?.stop();
    this.sound = undefined;
    this.sinceBlock = native.currentBlock();
  }
}
