// Ties the scene tree to the simulation and the renderer. It is made when the first player needs it.
import { airAbsorption } from "../acoustics/air.ts";
import { Director, type Observation } from "../acoustics/director.ts";
import { isFiniteVector, rigidPart, scale, type Vector, writeVector, ZERO } from "../acoustics/vector.ts";
import { OutputMode } from "../shared/layouts.ts";
import { attempt } from "./bridge/log.ts";
import { type NativeVoice, native } from "./bridge/native.ts";
import type { InstanceId } from "./bridge/values.ts";
import { FrameClock } from "./frame-clock.ts";
import { AudioServer, Engine, type Node, type Node3D, SceneTree } from "./generated/godot.ts";
import { AuthoredRooms } from "./level/authored-rooms.ts";
import { Level } from "./level/level.ts";
import { ListenerFinder } from "./listener.ts";
import { Buses } from "./playback/buses.ts";
import type { Sound } from "./playback/sound.ts";
import { Voices } from "./playback/voices.ts";
import { readSettings } from "./settings.ts";
import type { Settings } from "./settings-table.ts";
import { Ticker } from "./ticker.ts";
import { watchTree } from "./tree-watch.ts";

/** What the game has set on the singleton, which it may do before anything plays. */
export const chosen: { listener: Node3D | null } = { listener: null };

class Runtime {
  private settings = readSettings();
  private readonly mix = native.createMix(AudioServer.get_mix_rate());
  private readonly director = new Director<NativeVoice>(native);
  private readonly level = new Level(this.settings);
  private readonly rooms = new AuthoredRooms();
  private readonly listeners = new ListenerFinder();
  private readonly clock: FrameClock;
  private readonly buses: Buses;
  private readonly voices: Voices;
  private readonly ticker: Ticker;
  private readonly stopWatching: () => void;
  private readonly axes = new Float32Array([1, 0, 0, 0, 1, 0, 0, 0, 1]);
  private listener?: { id: InstanceId; position: Vector };
  private layoutText = "";

  constructor(tree: SceneTree, root: Node) {
    this.clock = new FrameClock(root);
    this.buses = new Buses(this.mix, root);
    this.voices = new Voices(this.director, { mix: this.mix, buses: this.buses }, this.level);
    this.ticker = new Ticker(Engine.get_write_movie_path() !== "", (reply) => {
      this.director.takeReply(reply);
      this.voices.takePitches(reply.pitches);
    });
    this.takeSettings(this.settings);
    this.stopWatching = watchTree(tree, root, [this.level, this.rooms, this.listeners]);
  }

  start(sound: Sound): void {
    const { emitter } = sound;
    if (emitter) this.voices.start(sound, emitter, this.observe(false), this.settings);
  }

  endFrame(): void {
    const frameSeconds = this.clock.advance();
    attempt(() => this.followListener());
    attempt(() => this.buses.mend());
    this.ticker.run(this.clock.now().seconds, () => {
      const seen = this.observe(true);
      this.voices.report(this.settings);
      return this.director.nextTick(seen);
    });
    this.voices.update(frameSeconds);
  }

  cutListener(): void {
    this.director.cutListener();
  }

  statistics(): Record<string, number> {
    return {
      voices: this.voices.count,
      ...this.level.counts(),
      ...this.ticker.totals,
      ray_batches: this.director.tracedBatches,
    };
  }

  close(): void {
    this.stopWatching();
    this.buses.close();
    this.voices.release();
    this.level.release();
  }

  private takeSettings(settings: Settings): void {
    this.settings = settings;
    this.director.setConditions({
      airPerMetre: airAbsorption(settings.temperature_c, settings.humidity_percent),
      speedOfSound: settings.speed_of_sound,
      travelTime: settings.travel_time,
      diffraction: settings.diffraction,
      early: settings.early,
    });
  }

  /** The head turns every frame, not every tick. */
  private followListener(): Node3D | undefined {
    const node = this.listeners.find(chosen.listener);
    this.voices.setAudible(node !== undefined);
    if (node) {
      const { basis, origin } = rigidPart(node.get_global_transform());
      const id = node.get_instance_id();
      if (this.listener && this.listener.id !== id) this.director.cutListener();
      this.listener = { id, position: scale(origin, 1 / this.settings.units_per_metre) };
      if (isFiniteVector(basis.y))
        for (const [index, axis] of [basis.x, basis.y, basis.z].entries()) writeVector(this.axes, 3 * index, axis);
    }
    const { output_mode: mode, protection } = this.settings;
    const automatic = AudioServer.get_speaker_mode() === AudioServer.SPEAKER_MODE_STEREO ? "headphones" : "speakers";
    native.setListener(this.mix, this.axes, OutputMode[mode === "auto" ? automatic : mode], Number(protection));
    return node;
  }

  private observe(isTick: boolean): Observation {
    const settings = readSettings();
    if (settings !== this.settings) this.takeSettings(settings);
    const layout = settings.early === "ism" ? this.rooms.read(settings) : undefined;
    const layoutText = layout ? JSON.stringify(layout) : "";
    if (layoutText !== this.layoutText) this.director.setLayout(layout);
    this.layoutText = layoutText;
    const clock = this.clock.now();
    const stage = this.level.refresh(settings, clock.seconds, this.followListener(), isTick);
    return { clock, stage, listener: this.listener?.position ?? ZERO };
  }
}

let running: Runtime | undefined;
let isClosed = false;

/** Undefined in the editor, where Earshot is silent and idle, and once the game is over. */
export function runtime(): Runtime | undefined {
  if (running || isClosed || Engine.is_editor_hint()) return running;
  const tree = Engine.get_main_loop();
  const root = SceneTree.is(tree) && tree.get_root();
  if (root) running = new Runtime(tree, root);
  return running;
}

export function runningRuntime(): Runtime | undefined {
  return running;
}

export function closeRuntime(): void {
  const closing = running;
  running = undefined;
  isClosed = true;
  chosen.listener = null;
  closing?.close();
}
