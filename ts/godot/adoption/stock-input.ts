// One play of a stock player. Godot mixes it, into an inlet of its own, a shared one while it is idle, or nowhere.

import {
  AudioServer,
  AudioStreamGeneratorPlayback,
  type AudioStreamPlayback,
  AudioStreamPlaybackPolyphonic,
  type AudioStreamPlayer3D,
  AudioStreamPolyphonic,
  AudioStreamWAV,
} from "../../bindings/generated/godot.ts";
import { type NativeVoice, native, type VoiceInput } from "../../bindings/native.ts";
import type { IdlePlayer } from "../mixer/idle-inlets.ts";
import type { InletBus } from "../mixer/inlets.ts";
import type { Output } from "../mixer/output.ts";
import type { Sound, SoundInput } from "../playback/sound.ts";
import { isGameFed } from "../playback/stream-info.ts";
import type { UnheardFeeds } from "../playback/unheard-feeds.ts";
import { inletGain, stepInto, stepMuted } from "./stock-step.ts";

/** Counting a playback's plays takes one of its streams for a block, which a smaller one could miss. */
const MIN_COUNTED_POLYPHONY = 3;
const PLAY_COUNT_RANGE = 2 ** 32;

let nothing: AudioStreamWAV | undefined;

/** The lower half of the ids of a polyphonic playback counts its plays, from 1. It gives -1 while it is full. */
function playNothing(playback: AudioStreamPlaybackPolyphonic): number {
  nothing ??= AudioStreamWAV.make();
  const id = playback.play_stream(nothing);
  playback.stop_stream(id);
  return Number(id) % PLAY_COUNT_RANGE;
}

/** What an input needs of the stock player that it belongs to. */
interface InputOwner {
  readonly node: AudioStreamPlayer3D;
  readonly canStep: boolean;
  readParameters(): void;
  noteChange(): void;
  noteStart(): void;
}

export class StockInput implements SoundInput, IdlePlayer {
  readonly isGameFed: boolean;
  /** False while Godot may still send it somewhere else than it should. */
  isRouted = false;
  /** The player's next play is about to take its playbacks along. */
  isSuperseded = false;
  private isStarted = false;
  private own?: { bus: InletBus; voice?: NativeVoice; attack?: VoiceInput["attack"] };
  /** It gave up its inlet while paused, and is still sent to this name. */
  private parkedAt?: string;
  private idle?: { bus: InletBus; wake(): void; attack?: VoiceInput["attack"] };
  private readonly counted?: AudioStreamPlaybackPolyphonic;
  private readonly generator?: AudioStreamGeneratorPlayback;
  private lastId = 0;
  /** The room in a generator that has nothing to play. */
  private emptyFrames = 0;

  constructor(
    private readonly player: InputOwner,
    private readonly output: Output,
    playback: AudioStreamPlayback | null,
  ) {
    const stream = player.node.get_stream();
    this.isGameFed = isGameFed(stream);
    const isCounted = AudioStreamPolyphonic.is(stream) && stream.get_polyphony() >= MIN_COUNTED_POLYPHONY;
    if (isCounted && AudioStreamPlaybackPolyphonic.is(playback)) this.counted = playback;
    if (AudioStreamGeneratorPlayback.is(playback)) this.generator = playback;
  }

  get isSent(): boolean {
    return this.own !== undefined || this.idle !== undefined;
  }

  get isParked(): boolean {
    return this.parkedAt !== undefined;
  }

  /** Takes an inlet under the name that it is sent to, which keeps its sound until its voice starts. */
  unpark(): void {
    if (this.parkedAt === undefined) return;
    const bus = this.output.inlets.takeAs(this.parkedAt, inletGain());
    this.own = { bus, attack: { inlet: bus.inlet, fromBlock: native.currentBlock(), gain: 1 } };
    this.parkedAt = undefined;
  }

  startsIdle(): boolean {
    return this.counted !== undefined && !this.hasBeenFed();
  }

  hasBeenFed(): boolean | undefined {
    const { counted, generator, lastId } = this;
    // A generator may have played all that it was given.
    if (generator) return generator.get_frames_available() < this.emptyFrames || undefined;
    if (!counted) return undefined;
    this.lastId = playNothing(counted);
    return this.lastId !== lastId + 1;
  }

  soundedAt(): number {
    return this.own ? native.inletSoundedAt(this.own.bus.inlet) : 0;
  }

  wake(attack: VoiceInput["attack"]): void {
    if (!this.idle || !this.player.canStep || this.player.node.get_stream_paused()) return;
    this.idle.attack = attack;
    this.player.readParameters();
    this.idle.wake();
  }

  connect(start: (input: VoiceInput) => NativeVoice): void {
    if (this.own?.attack) {
      const { bus, attack } = this.own;
      this.own = { bus, voice: start({ input: bus.inlet, attack }) };
      this.player.noteChange();
      return;
    }
    const attack = this.idle?.attack;
    this.leave();
    const bus = this.output.inlets.take(inletGain());
    this.own = { bus, voice: start({ input: bus.inlet, attack }) };
    this.route();
  }

  disconnect(_: UnheardFeeds<Sound>, sound: Sound, wake?: () => void): void {
    // Off an inlet of its own it needs no step, since that gets another name.
    const needsStep = !this.isStarted || this.idle !== undefined || wake !== undefined;
    const parkedAt = sound.isPaused && this.own?.bus.name;
    // A paused one has nothing left to fade, and its voice may stand still for as long as the tree does.
    if (parkedAt && this.own) this.own.voice = undefined;
    this.leave();
    if (parkedAt) this.parkedAt = parkedAt;
    if (wake) {
      if (this.isStarted) this.hasBeenFed();
      this.emptyFrames = this.generator?.get_frames_available() ?? 0;
      this.idle = { bus: this.output.idleInlets.join(this, inletGain(), this.isStarted), wake };
    }
    if (needsStep) this.route();
    else this.player.noteChange();
  }

  /** Only in a physics step. */
  route(): void {
    const { player } = this;
    const bus = (this.own ?? this.idle)?.bus;
    // The game may have replaced the layout in this frame.
    if (bus && AudioServer.get_bus_index(bus.name) < 0) this.output.repairLayout();
    const isFirst = !this.isStarted;
    this.isRouted = player.canStep;
    if (this.isRouted) {
      this.isStarted = true;
      this.parkedAt = undefined;
      if (bus) this.output.inlets.tune(bus, inletGain());
      if (bus) stepInto(player.node, bus.name);
      else stepMuted(player.node);
    }
    if (isFirst && this.isRouted) player.noteStart();
    else player.noteChange();
  }

  close(): void {
    this.leave();
  }

  private leave(): void {
    const { own, idle, output } = this;
    const { node } = this.player;
    this.own = undefined;
    this.idle = undefined;
    if (idle) output.idleInlets.leave(this);
    if (own)
      output.inlets.give(own.bus, own.voice, !this.isSuperseded && native.isAlive(node) && node.has_stream_playback());
  }
}
