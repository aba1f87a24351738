// Plays the music. Each track keeps a voice, which stands still while it is silent.
import { amplitudeOfDb } from "../../acoustics/math/bands.ts";
import type { AudioStream } from "../../bindings/generated/godot.ts";
import { warnOnce } from "../../bindings/log.ts";
import { type Layers, native } from "../../bindings/native.ts";
import type { Track } from "../../events/bank.ts";
import { Music } from "../../events/music.ts";
import { suggestion } from "../../shared/suggestion.ts";
import { OUTSIDE_THE_WORLD } from "../playback/playback-flags.ts";
import { Sound } from "../playback/sound.ts";
import { DEFAULT_PARAMETERS } from "../playback/source-parameters.ts";
import { StreamInput } from "../playback/stream-input.ts";
import type { Runtime } from "../runtime/runtime.ts";
import { framesOf, layersOf, recordingOf, type Stream } from "./recordings.ts";

/** The tracks that remember their place. Chosen by hand: each holds a voice and its recordings. */
const MAX_LOADED_TRACKS = 16;

interface LoadedTrack {
  key: string;
  track: Track<Stream>;
  layers: Layers;
  sound: Sound;
}

export function trackOfStream(stream: AudioStream): Track<Stream> {
  const layers = [{ name: "", volume_db: 0, starts_silent: false, recording: recordingOf(stream) }];
  return { name: stream.get_path(), layers, fade_seconds: 1, loop: true, bus: "Master" };
}

/** The same for a track that a reload has left as it was. */
function keyOf({ layers, ...track }: Track<Stream>): string {
  const named = layers.map(({ recording: { stream, seconds }, ...layer }) => ({
    ...layer,
    seconds,
    stream: stream.once.get_path() || (track.name ? "" : `${stream.once.get_instance_id()}`),
  }));
  return JSON.stringify([track, named]);
}

export class MusicPlayer {
  private readonly held = new Map<string, LoadedTrack>();
  private readonly music = new Music<LoadedTrack>({
    fade: ({ layers, track }, level) => native.fadeLayers(layers, level, framesOf(track.fade_seconds)),
    isSilent: ({ layers }) => native.fadeLevel(layers) === 0,
  });

  constructor(private readonly running: Runtime) {}

  get name(): string {
    return this.music.wanted?.track.name ?? "";
  }

  play(track: Track<Stream> | undefined): void {
    this.music.request(track && this.hold(track));
  }

  setLayer(name: string, level: number, seconds: number): void {
    const { track, layers } = this.music.wanted ?? {};
    const names = track?.layers.map((layer) => layer.name) ?? [];
    const index = names.indexOf(name);
    if (!track || !layers || index < 0) {
      const cure = track ? suggestion(name, names) : "Call play_music first.";
      warnOnce(`Earshot.set_music_layer: the music has no layer "${name}". ${cure}`);
      return;
    }
    if (Number.isNaN(level)) {
      warnOnce(`Earshot.set_music_layer: the level of "${name}" cannot be NaN. It stays as it was.`);
      return;
    }
    const full = amplitudeOfDb(track.layers[index].volume_db);
    native.fadeLayer(layers, index, full * Math.min(Math.max(level, 0), 1), framesOf(seconds) / full);
  }

  update(): void {
    this.music.update();
  }

  private hold(track: Track<Stream>): LoadedTrack {
    const key = keyOf(track);
    const held = this.held.get(key) ?? this.open(key, track);
    this.held.delete(key);
    this.held.set(key, held);
    const unused = [...this.held.values()].find((other) => other !== held && native.fadeLevel(other.layers) === 0);
    if (this.held.size > MAX_LOADED_TRACKS && unused) this.drop(unused);
    return held;
  }

  private open(key: string, track: Track<Stream>): LoadedTrack {
    const cues = track.layers.map(({ recording, volume_db: volumeDb, starts_silent: isSilent }) => ({
      recording,
      atSeconds: 0,
      gain: isSilent ? 0 : amplitudeOfDb(volumeDb),
      pitch: 1,
    }));
    const layers = layersOf(cues, track.loop, 0);
    const emitter = {
      parameters: DEFAULT_PARAMETERS,
      busName: track.bus,
      flags: () => ({ ...OUTSIDE_THE_WORLD, volumeGroup: "music" as const }),
      placement: () => undefined,
      soundEnded: () => this.drop(this.held.get(key)),
    };
    const sound = new Sound(emitter, new StreamInput(layers), Infinity);
    this.running.scheduler.startAtOnce(sound);
    return { key, track, layers, sound };
  }

  private drop(held: LoadedTrack | undefined): void {
    if (!held) return;
    held.sound.stop();
    this.held.delete(held.key);
    this.music.forget(held);
  }
}
