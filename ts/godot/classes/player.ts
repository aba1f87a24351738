// EarshotPlayer3D: the node that plays a stream through the level's acoustics.
import { amplitudeOfDb } from "../../acoustics/math/bands.ts";
import type { Transform } from "../../acoustics/math/vector.ts";
import {
  AudioServer,
  type AudioStream,
  type AudioStreamPlayback,
  Engine,
  Node3D,
} from "../../bindings/generated/godot.ts";
import { warnOnce } from "../../bindings/log.ts";
import { extend } from "../../bindings/script-class.ts";
import { WORLD_KINDS, type WorldKind } from "../../shared/sound-kinds.ts";
import { suggestion } from "../../shared/suggestion.ts";
import { labelOf } from "../common/nodes.ts";
import { mayPlay, warnOfValue } from "../common/value-checks.ts";
import { IN_THE_WORLD, type PlaybackFlags, playsWhilePaused } from "../playback/playback-flags.ts";
import { type Emitter, Sound } from "../playback/sound.ts";
import { DEFAULT_PARAMETERS, refusalOf, type SourceParameters } from "../playback/source-parameters.ts";
import { secondsOf } from "../playback/stream-info.ts";
import { type StreamInput, startStream } from "../playback/stream-input.ts";
import { runningRuntime, runtime } from "../runtime/runtime.ts";

export interface EarshotPlayer3D extends SourceParameters {}

// biome-ignore lint/suspicious/noUnsafeDeclarationMerging: the loop below defines the members of SourceParameters.
export class EarshotPlayer3D extends extend(Node3D) implements Emitter {
  readonly isAtNode = true;
  readonly reportsChanges = true;
  panning_strength = 1;
  area_mask = 1;
  /** Replaced, never edited, so that a sound can tell when it has changed. */
  parameters = DEFAULT_PARAMETERS;
  busName = "Master";
  /** Oldest first. */
  private sounds: Sound<StreamInput>[] = [];
  private audioStream: AudioStream | null = null;
  private polyphony = 1;
  private playsOnEntering = false;
  private options = { kind: "other" as WorldKind, ignoresTimeScale: false, ignoresVolume: false };

  get autoplay(): boolean {
    return this.playsOnEntering;
  }
  set autoplay(isOn: boolean) {
    this.playsOnEntering = isOn;
    this.refreshWarnings();
  }

  get stream(): AudioStream | null {
    return this.audioStream;
  }
  set stream(stream: AudioStream | null) {
    this.stop();
    this.audioStream = stream;
    this.refreshWarnings();
  }

  get volume_linear(): number {
    return amplitudeOfDb(this.volume_db);
  }
  set volume_linear(amplitude: number) {
    this.volume_db = 20 * Math.log10(amplitude);
  }

  get playing(): boolean {
    return this.sounds.some((sound) => !sound.isPaused);
  }
  set playing(isPlaying: boolean) {
    if (isPlaying) this.play(0);
    else this.stop();
  }

  get stream_paused(): boolean {
    return this.sounds[0]?.isPaused ?? false;
  }
  set stream_paused(isPaused: boolean) {
    for (const sound of this.sounds) sound.setPaused(isPaused);
  }

  get max_polyphony(): number {
    return this.polyphony;
  }
  set max_polyphony(count: number) {
    if (count > 0) this.polyphony = count;
  }

  get bus(): string {
    return AudioServer.get_bus_index(this.busName) < 0 ? "Master" : this.busName;
  }
  set bus(name: string) {
    this.busName = name;
    this.noteChange();
  }

  get kind(): string {
    return this.options.kind;
  }
  set kind(name: string) {
    const kind = WORLD_KINDS.find((known) => known === name);
    if (kind) this.options.kind = kind;
    else warnOnce(`${labelOf(this)}: there is no kind "${name}". ${suggestion(name, WORLD_KINDS)} It stays as it was.`);
  }

  get ignores_time_scale(): boolean {
    return this.options.ignoresTimeScale;
  }
  set ignores_time_scale(ignores: boolean) {
    this.options.ignoresTimeScale = ignores;
    this.refreshFlags();
  }

  get ignores_volume(): boolean {
    return this.options.ignoresVolume;
  }
  set ignores_volume(ignores: boolean) {
    this.options.ignoresVolume = ignores;
    this.refreshFlags();
  }

  get areaMask(): number {
    return this.area_mask;
  }

  get node(): Node3D {
    return this;
  }

  flags(): PlaybackFlags {
    const { kind, ignoresTimeScale, ignoresVolume } = this.options;
    const volumeGroup = ignoresVolume ? undefined : "sound";
    return { ...IN_THE_WORLD, kind, ignoresTimeScale, volumeGroup, ignoresPause: playsWhilePaused(this) };
  }

  refreshFlags(): void {
    for (const sound of this.sounds) runningRuntime()?.voices.refreshFlags(sound);
  }

  placement(): Transform | undefined {
    return this.is_inside_tree() ? this.get_global_transform() : undefined;
  }

  play(fromSeconds: number): void {
    const { stream } = this;
    if (!stream || !mayPlay(this)) return;
    if (stream.is_monophonic()) this.stop();
    const input = startStream(stream, fromSeconds);
    if (!input) return;
    this.sounds.push(new Sound(this, input, secondsOf(stream)));
    for (const sound of this.sounds.splice(0, this.sounds.length - this.polyphony)) sound.stop();
    // As in the stock player, it starts in its next physics step, by when the game has placed it.
    this.queueSounds();
  }

  seek(seconds: number): void {
    if (!this.playing) return;
    this.stop();
    this.play(seconds);
  }

  stop(): void {
    for (const sound of this.sounds.splice(0)) sound.stop();
  }

  get_playback_position(): number {
    return this.sounds.at(-1)?.input.positionSeconds ?? 0;
  }

  has_stream_playback(): boolean {
    return this.sounds.length > 0;
  }

  get_stream_playback(): AudioStreamPlayback | null {
    if (this.sounds.length === 0)
      warnOnce(`${labelOf(this)} has no playback. Call play() before get_stream_playback().`);
    return this.sounds.at(-1)?.input.playback ?? null;
  }

  soundEnded(sound: Sound): void {
    this.sounds = this.sounds.filter((other) => other !== sound);
    this.emit_signal("finished");
  }

  queueSounds(): void {
    for (const sound of this.sounds) runtime()?.scheduler.enqueue(sound);
  }

  defersStart(): boolean {
    const defers = !this.is_inside_tree() || !this.can_process();
    if (defers) this.set_physics_process_internal(true);
    return defers;
  }

  /** As in the stock player, the tree pauses only what has started. */
  pauseStarted(): void {
    for (const sound of this.sounds) if (sound.hasStarted) sound.setPaused(true);
  }

  /** For what was played while it could not process. */
  stepped(): void {
    this.set_physics_process_internal(false);
    this.queueSounds();
  }

  enteredTree(): void {
    if (Engine.is_editor_hint()) return;
    // Starting the runtime now lets the level be read and traced before the first sound needs it.
    runtime();
    if (this.autoplay) this.play(0);
    if (this.can_process()) this.stream_paused = false;
    else this.pauseStarted();
    this.refreshFlags();
  }

  release(): void {
    this.stop();
    this.audioStream = null;
  }

  _get_configuration_warnings(): string[] {
    const warnings = [];
    if (this.autoplay && !this.stream) warnings.push("It has Autoplay on, but no stream to play.");
    if (this.bus !== this.busName) warnings.push(`There is no bus "${this.busName}", so it plays on Master.`);
    if (this.max_distance > 0 && this.max_distance <= this.source_radius)
      warnings.push("Max Distance is within Source Radius, so it is never heard.");
    return warnings;
  }

  noteChange(): void {
    for (const sound of this.sounds) sound.noteChange();
    this.refreshWarnings();
  }

  refreshWarnings(): void {
    if (Engine.is_editor_hint()) this.update_configuration_warnings();
  }
}

for (const name of Object.keys(DEFAULT_PARAMETERS) as (keyof SourceParameters)[]) {
  Object.defineProperty(EarshotPlayer3D.prototype, name, {
    get(this: EarshotPlayer3D) {
      return this.parameters[name];
    },
    set(this: EarshotPlayer3D, value: unknown) {
      const refusal = refusalOf(name, value);
      if (refusal) warnOfValue(this, name, value, refusal);
      else if (value !== this.parameters[name]) this.parameters = { ...this.parameters, [name]: value };
      this.noteChange();
    },
  });
}
