// One adopted AudioStreamPlayer3D. It still plays its own stream, so everything that a game does with it works.
// It reads its bus, volume and panning only in its physics step. That step is taken here instead, with them overridden
// for its length alone, so the game never sees a value that it did not set.
import { dot, type Transform, vector } from "../../acoustics/vector.ts";
import { warnOnce } from "../bridge/log.ts";
import { native } from "../bridge/native.ts";
import type { InstanceId } from "../bridge/values.ts";
import { ask, type Probe } from "../bridge/watch.ts";
import { AudioServer, AudioStreamPlayer3D, Node } from "../generated/godot.ts";
import { isInTree, labelOf } from "../nodes.ts";
import { type Character, DEFAULT_CHARACTER, refusalOf } from "../playback/character.ts";
import { type InletBus, MOST_INLETS, retire } from "../playback/inlets.ts";
import { IN_THE_WORLD, type Manner, playsWhilePaused } from "../playback/manner.ts";
import { type Emitter, Sound, secondsOf } from "../playback/sound.ts";
import type { Runtime } from "../runtime.ts";

/** What makes the stock player pass its stream on as it is. */
const NEUTRAL: [property: string, value: unknown][] = [
  ["attenuation_model", AudioStreamPlayer3D.ATTENUATION_DISABLED],
  ["volume_db", 0],
  ["max_db", 0],
  ["max_distance", 0],
  ["panning_strength", 0],
  ["emission_angle_enabled", false],
  ["doppler_tracking", AudioStreamPlayer3D.DOPPLER_TRACKING_DISABLED],
  ["area_mask", 0],
];
const SHARED: (keyof Character)[] = [
  "attenuation_model",
  "volume_db",
  "unit_size",
  "max_db",
  "max_distance",
  "emission_angle_enabled",
  "emission_angle_degrees",
  "emission_angle_filter_attenuation_db",
];

const IDLE = ask("is_physics_processing_internal", "has_stream_playback");
const SOUNDING = ask(
  "is_physics_processing_internal",
  "can_process",
  "is_playing",
  "has_stream_playback",
  "get_bus",
  "get_attenuation_model",
  "get_volume_db",
  "get_unit_size",
  "get_max_db",
  "get_max_distance",
  "is_emission_angle_enabled",
  "get_emission_angle",
  "get_emission_angle_filter_attenuation_db",
);

/** Godot's speakers in degrees: front left and right, centre, rear, side. */
const STOCK_SPEAKERS = [-45, 45, 0, -135, 135, -90, 90];
const STOCK_SPEAKER_COUNTS = [2, 3, 5, 7];

/** What a stock player that does not pan gives each front speaker. With more than two it favours the lonelier ones. */
function frontGain(): number {
  const directions = STOCK_SPEAKERS.slice(0, STOCK_SPEAKER_COUNTS[AudioServer.get_speaker_mode()]).map((degrees) =>
    vector(Math.sin((degrees * Math.PI) / 180), 0, Math.cos((degrees * Math.PI) / 180)),
  );
  const gains = directions.map((one) => 1 / directions.reduce((sum, other) => sum + 1 + dot(one, other), 0));
  return gains[0] / Math.hypot(...gains);
}

export class StockPlayer implements Emitter {
  character = DEFAULT_CHARACTER;
  busName = "Master";
  /** It has been played, and waits for a frame with time to start it. */
  isHeld = false;
  /** Of the play that is held. */
  isLoop = false;
  readonly tellsOfChanges = true;
  readonly isAdopted = true;
  private playing?: { sound: Sound; bus: InletBus; playbackId: InstanceId };

  constructor(readonly node: AudioStreamPlayer3D) {}

  get isSounding(): boolean {
    return this.playing !== undefined;
  }

  probes(isInside: boolean): Probe[] {
    return [[this.node, this.playing && isInside ? SOUNDING : IDLE]];
  }

  manner(): Manner {
    return { ...IN_THE_WORLD, ignoresPause: native.isAlive(this.node) && playsWhilePaused(this.node) };
  }

  get isAtNode(): boolean {
    return true;
  }

  placement(): Transform | undefined {
    return isInTree(this.node) ? this.node.get_global_transform() : undefined;
  }

  soundEnded(): void {
    this.release();
  }

  /** Does what the player's own physics step would. `mustRoute` is for a change of listener or device. */
  step(running: Runtime, mustRoute: boolean): void {
    const { node } = this;
    if (!native.isAlive(node) || !node.has_stream_playback()) {
      this.isHeld = false;
      this.retire();
    } else if (node.is_inside_tree() && node.can_process()) {
      if (node.is_physics_processing_internal() || mustRoute || this.isHeld) {
        this.route(running);
      } else {
        this.readCharacter();
        // This one only notices that playbacks have ended, and emits `finished`.
        node.notification(Node.NOTIFICATION_INTERNAL_PROCESS);
      }
      if (!native.isAlive(node) || !node.has_stream_playback()) this.retire();
    }
  }

  /** Gives the player its own physics step back. */
  release(): void {
    if ((this.playing || this.isHeld) && native.isAlive(this.node) && this.node.has_stream_playback())
      this.node.set_physics_process_internal(true);
    this.isHeld = false;
    this.retire();
  }

  private readCharacter(): void {
    this.busName = this.node.get_bus();
    const character: Record<string, unknown> = { ...this.character };
    for (const name of SHARED) {
      const value = this.node.get(name);
      if (!refusalOf(name, value)) character[name] = value;
    }
    if (SHARED.some((name) => character[name] !== this.character[name])) this.character = character as Character;
    this.playing?.sound.onChange?.();
  }

  private route(running: Runtime): void {
    const { node } = this;
    const playbackId = node.get_stream_playback()?.get_instance_id() ?? 0;
    // Each play gets a voice of its own, which is right from its first sample wherever the player has been put.
    const isNew = playbackId !== this.playing?.playbackId;
    const seconds = isNew ? secondsOf(node.get_stream()) : 0;
    this.isLoop = seconds === Infinity;
    this.isHeld = isNew && (!running.hasTimeToStart(this.isLoop) || running.wouldWaitForMixer());
    if (this.isHeld) {
      node.set_physics_process_internal(false);
      return;
    }
    this.readCharacter();
    if (isNew || !this.playing) {
      const bus = running.output.inlets.take(1 / frontGain());
      if (!bus) {
        warnOnce(
          `${labelOf(node)} plays without Earshot: ${MOST_INLETS} adopted players are sounding already.`,
          "inlets",
        );
        this.release();
        return;
      }
      this.retire();
      this.playing = { sound: new Sound(this, bus.inlet, seconds), bus, playbackId };
      running.startAtOnce(this.playing.sound);
      running.openBuses();
    }
    running.output.inlets.tune(this.playing.bus, 1 / frontGain());
    this.stepOverridden([...NEUTRAL, ["bus", this.playing.bus.name]]);
  }

  private stepOverridden(overrides: [string, unknown][]): void {
    const { node } = this;
    const saved = overrides.map(([name]) => node.get(name));
    const differing = overrides.map((_, index) => index).filter((index) => saved[index] !== overrides[index][1]);
    for (const index of differing) node.set(...overrides[index]);
    node.set_physics_process_internal(false);
    node.notification(Node.NOTIFICATION_INTERNAL_PHYSICS_PROCESS);
    // An older playback's `finished` may have run the game's code just now.
    for (const index of native.isAlive(node) ? differing : []) {
      const [name, value] = overrides[index];
      if (node.get(name) === value) node.set(name, saved[index]);
    }
  }

  private retire(): void {
    if (!this.playing) return;
    const { sound, bus } = this.playing;
    this.playing = undefined;
    retire(bus, sound);
  }
}
