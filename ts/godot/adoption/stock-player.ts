// One adopted AudioStreamPlayer3D. It still plays its own stream, so everything that a game does with it works.
import type { Transform } from "../../acoustics/math/vector.ts";
import { AudioStreamPlayer3D, Node, ProjectSettings } from "../../bindings/generated/godot.ts";
import { native } from "../../bindings/native.ts";
import { isInTree, nearestTagged } from "../common/nodes.ts";
import { IN_THE_WORLD, type PlaybackFlags, playsWhilePaused } from "../playback/playback-flags.ts";
import { type Emitter, Sound } from "../playback/sound.ts";
import { DEFAULT_PARAMETERS, refusalOf, type SourceParameters } from "../playback/source-parameters.ts";
import type { Play } from "../playback/start-queue.ts";
import { isGameFed, secondsOf } from "../playback/stream-info.ts";
import { runningRuntime } from "../runtime/runtime.ts";
import { StockInput } from "./stock-input.ts";

export const ADOPT_TAG = "earshot_adopt";
const SHARED: (keyof SourceParameters)[] = [
  "attenuation_model",
  "volume_db",
  "unit_size",
  "max_db",
  "max_distance",
  "emission_angle_enabled",
  "emission_angle_degrees",
  "emission_angle_filter_attenuation_db",
];

export interface StockPlayerOwner {
  /** It should be looked at in the next physics step. */
  noteChange(player: StockPlayer): void;
  /** Its play has just started, with its properties as they are now. */
  noteStart(player: StockPlayer): void;
  /** It has been played, and cannot start while it is paused or out of the tree. */
  noteBlocked(player: StockPlayer): void;
}

export class StockPlayer implements Emitter, Play {
  parameters = DEFAULT_PARAMETERS;
  busName = "Master";
  areaMask = 0;
  readonly reportsChanges = true;
  readonly isAdopted = true;
  readonly isAtNode = true;
  sound?: Sound<StockInput>;
  /** It has been played, and its own physics step is off until that play has started. */
  isHeld = false;
  /** It is held, but Godot runs its play already, unheard. */
  runsMuted = false;
  /** It plays without Earshot. */
  isLeftAsStock = false;

  constructor(
    readonly node: AudioStreamPlayer3D,
    readonly owner: StockPlayerOwner,
  ) {}

  get canWait(): boolean {
    return native.isAlive(this.node) && this.secondsOfPlay() === Infinity && !isGameFed(this.node.get_stream());
  }

  get isOptedOut(): boolean {
    const tagged = nearestTagged(this.node, ADOPT_TAG);
    return tagged !== undefined && !tagged.get_meta(ADOPT_TAG);
  }

  /** With no attenuation and no panning, its position does not matter. */
  get isMusic(): boolean {
    const { node } = this;
    return (
      node.get_attenuation_model() === AudioStreamPlayer3D.ATTENUATION_DISABLED &&
      node.get_max_distance() === 0 &&
      node.get_panning_strength() * Number(ProjectSettings.get_setting("audio/general/3d_panning_strength")) === 0
    );
  }

  /** A step would also start a newer play. */
  get canStep(): boolean {
    return !this.isHeld && isInTree(this.node) && !this.node.is_physics_processing_internal();
  }

  flags(): PlaybackFlags {
    return { ...IN_THE_WORLD, ignoresPause: native.isAlive(this.node) && playsWhilePaused(this.node) };
  }

  placement(): Transform | undefined {
    return isInTree(this.node) ? this.node.get_global_transform() : undefined;
  }

  soundEnded(): void {
    this.leaveAsStock();
  }

  /** Each play gets a sound of its own, which is right from its first sample wherever the player has been put. */
  take(): Sound | undefined {
    const { node } = this;
    const running = runningRuntime();
    if (!this.isHeld || !running) return undefined;
    const isPlayed = native.isAlive(node) && node.has_stream_playback();
    if (isPlayed && !(node.is_inside_tree() && node.can_process())) {
      this.owner.noteBlocked(this);
      return undefined;
    }
    const { runsMuted } = this;
    this.isHeld = false;
    this.runsMuted = false;
    if (!isPlayed) {
      this.owner.noteChange(this);
      return undefined;
    }
    if (this.isOptedOut || this.isMusic) {
      this.leaveAsStock();
      return undefined;
    }
    node.set_physics_process_internal(false);
    // Without a camera, a step sends the older playbacks nowhere new.
    if (this.sound) this.sound.input.isSuperseded = running.listenerPose.node !== undefined;
    this.stop();
    this.readParameters();
    this.sound = new Sound(
      this,
      new StockInput(this, running.output, node.get_stream_playback()),
      this.secondsOfPlay(),
    );
    this.sound.isPaused = runsMuted && node.get_stream_paused();
    return this.sound;
  }

  /** Does what the player's own physics step would, for a play that has started. */
  follow(): void {
    const { node } = this;
    if (this.canStep && node.can_process()) {
      // This one only notices that playbacks have ended, and emits `finished`.
      node.notification(Node.NOTIFICATION_INTERNAL_PROCESS);
    }
    const { sound } = this;
    if (!sound) return;
    if (!native.isAlive(node) || !node.has_stream_playback()) {
      this.stop();
    } else if (!node.is_inside_tree() || (!node.is_playing() && node.get_stream_paused())) {
      sound.setPaused(true);
    } else if (this.isMusic) {
      this.leaveAsStock();
    } else {
      this.resume();
      if (sound.flags.ignoresPause !== playsWhilePaused(node)) runningRuntime()?.voices.refreshFlags(sound);
      if (!sound.input.isRouted) sound.input.route();
    }
  }

  /** For one that Godot plays, or is about to. It needs no physics step. */
  resume(): void {
    const { sound } = this;
    if (sound?.isPaused && sound.gaveUpVoice) {
      sound.input.unpark();
      // Godot fades it in.
      sound.hasRunUnheard = false;
    }
    sound?.setPaused(false);
    this.readParameters();
  }

  /** Gives the player its own physics step back. */
  leaveAsStock(): void {
    this.isHeld = false;
    this.runsMuted = false;
    this.isLeftAsStock = native.isAlive(this.node) && this.node.has_stream_playback();
    if (this.isLeftAsStock) this.node.set_physics_process_internal(true);
    this.stop();
    this.owner.noteChange(this);
  }

  noteChange(): void {
    this.owner.noteChange(this);
  }

  noteStart(): void {
    this.owner.noteStart(this);
  }

  readParameters(): void {
    const { node } = this;
    this.busName = node.get_bus();
    this.areaMask = node.get_area_mask();
    let parameters: Record<string, unknown> | undefined;
    for (const name of SHARED) {
      const value = node.get(name);
      if (value === this.parameters[name] || refusalOf(name, value)) continue;
      parameters ??= { ...this.parameters };
      parameters[name] = value;
    }
    if (parameters) this.parameters = parameters as SourceParameters;
    this.sound?.noteChange();
  }

  private secondsOfPlay(): number {
    return this.node.get("parameters/looping") ? Infinity : secondsOf(this.node.get_stream());
  }

  private stop(): void {
    this.sound?.stop();
    this.sound = undefined;
  }
}
