// Ties the scene tree to the simulation and the renderer. It is made when the first source needs it.
import { airAbsorption } from "../acoustics/air.ts";
import { Director, type Haste, type Observation } from "../acoustics/director.ts";
import { type Hearing, hear } from "../acoustics/queries.ts";
import { scale, type Vector } from "../acoustics/vector.ts";
import { attempt } from "./bridge/log.ts";
import { type NativeVoice, native } from "./bridge/native.ts";
import { Workshop } from "./bridge/workshop.ts";
import { FrameBudget } from "./frame-budget.ts";
import { FrameClock } from "./frame-clock.ts";
import { Engine, type Node, SceneTree } from "./generated/godot.ts";
import { AuthoredRooms } from "./level/authored-rooms.ts";
import { Level } from "./level/level.ts";
import { chosen, Ears } from "./listener/ears.ts";
import { Output } from "./playback/output.ts";
import { Shots } from "./playback/shots.ts";
import type { Sound } from "./playback/sound.ts";
import { Voices } from "./playback/voices.ts";
import { readSettings } from "./settings.ts";
import type { Settings } from "./settings-table.ts";
import { addMonitors, type Statistics } from "./statistics.ts";
import { Ticker } from "./ticker.ts";
import { watchTree } from "./tree-watch.ts";

/** Earshot stops each kind of work once it has held a frame for this many milliseconds. */
const LIMITS_MS = {
  reading: 3.5,
  /** A sound past `solving` starts with its direct path alone. One past `starting` waits for the next frame. */
  loops: { tracing: 0, solving: 0.5, starting: 5 },
  oneShots: { tracing: 3, solving: 4, starting: 6 },
};

const limitsOf = (isLoop: boolean) => (isLoop ? LIMITS_MS.loops : LIMITS_MS.oneShots);

export const budget = new FrameBudget();

export class Runtime {
  settings = readSettings();
  readonly ears = new Ears();
  readonly level = new Level(this.settings, new Workshop(budget.isLockstep));
  readonly shots = new Shots((sound) => this.start(sound));
  readonly output: Output;
  readonly voices: Voices;
  readonly director = new Director<NativeVoice>(native);
  private readonly rooms = new AuthoredRooms();
  private readonly clock: FrameClock;
  private readonly ticker: Ticker;
  private readonly closers: (() => void)[];
  private readonly waiting = new Set<Sound>();
  private layoutText = "";
  private isQueried = false;

  constructor(
    private readonly tree: SceneTree,
    root: Node,
  ) {
    this.clock = new FrameClock(root);
    this.output = new Output(root, this.settings);
    this.voices = new Voices(this.director, this.output, this.level);
    this.ticker = new Ticker(budget.isLockstep, (reply) => {
      this.director.takeReply(reply);
      this.voices.takePitches(reply.pitches);
    });
    this.takeSettings(this.settings);
    this.closers = [
      watchTree(tree, root, [this.level, this.rooms, this.ears.finder]),
      addMonitors(() => this.statistics()),
    ];
  }

  hasTimeToStart(isLoop: boolean): boolean {
    return budget.isUnder(limitsOf(isLoop).starting);
  }

  start(sound: Sound): void {
    if (this.hasTimeToStart(sound.isLoop)) this.startAtOnce(sound);
    else this.waiting.add(sound);
  }

  startAtOnce(sound: Sound): void {
    this.waiting.delete(sound);
    const limits = limitsOf(sound.isLoop);
    budget.spend(() => {
      this.follow();
      // A loop has time to be put right by the next ticks.
      const seen = this.observe(budget.isLockstep || !sound.isLoop);
      const isBare = !this.ears.node || !budget.isUnder(limits.solving);
      const haste = isBare || !budget.isLockstep ? this.haste(isBare, limits.tracing) : undefined;
      this.voices.start(sound, seen, this.settings, haste);
    });
  }

  /** Call it where nodes may be added, after starting sounds. */
  openBuses(): void {
    if (!this.output.buses.areAsleep) return;
    this.output.mend();
    this.output.buses.wake();
  }

  endFrame(): void {
    const ended = budget.spend(() => {
      const frameSeconds = this.clock.advance();
      attempt(() => this.follow());
      if (this.output.renew(this.settings)) for (const sound of this.voices.abandon()) this.waiting.add(sound);
      for (const sound of this.waiting) attempt(() => this.start(sound));
      this.shots.setPaused(this.tree.is_paused());
      // With nobody to hear and nobody asking, as on a server, the level is left alone.
      if (this.ears.node || this.isQueried) this.level.lookForEdits(frameSeconds);
      if (this.ears.node) {
        this.ticker.run(this.clock.now().seconds, () => {
          const seen = this.observe();
          this.voices.report(this.settings);
          return this.director.nextTick(seen);
        });
      }
      const sounds = this.voices.update(frameSeconds);
      attempt(() => this.output.mend());
      attempt(() => this.openBuses());
      if (this.ears.node || this.isQueried) this.readLevel();
      return sounds;
    });
    // Last, since a game may free nodes and play others when it hears of one.
    for (const sound of ended) attempt(() => sound.end());
  }

  /** Points are in units. */
  hearPath(from: Vector, to: Vector, withReverb: boolean): Hearing {
    this.isQueried = true;
    this.follow();
    const perUnit = 1 / this.settings.units_per_metre;
    const scene = this.director.sceneElsewhere({ ...this.observe(), listener: scale(to, perUnit) }, withReverb);
    return hear(scene, scale(from, perUnit));
  }

  /** A sound made at the listener. Undefined where there is none. */
  hearRoom(): Hearing | undefined {
    this.follow();
    if (!this.ears.node) return undefined;
    const scene = this.director.sceneAtListener(this.observe(), budget.isLockstep ? undefined : this.haste(false));
    return hear(scene, scene.listener.position);
  }

  statistics(): Statistics {
    return {
      voices: this.voices.count,
      ...this.level.counts(),
      is_ready: this.level.isReady,
      ...this.ticker.totals,
      ray_batches: this.director.tracedBatches,
      tick_ms: this.ticker.lastTickMs,
      frame_ms: budget.lastFrameMs,
      longest_frame_ms: budget.longestFrameMs,
    };
  }

  close(): void {
    for (const close of this.closers) close();
    this.ears.close();
    this.output.close();
    for (const sound of this.voices.abandon()) sound.stop();
    this.level.release();
  }

  private haste(isBare: boolean, tracingMs = LIMITS_MS.oneShots.tracing): Haste {
    return { isBare, hasTime: () => budget.isUnder(tracingMs) };
  }

  private takeSettings(settings: Settings): void {
    this.settings = settings;
    this.level.takeSettings(settings);
    this.director.setConditions({
      airPerMetre: airAbsorption(settings.temperature_c, settings.humidity_percent),
      speedOfSound: settings.speed_of_sound,
      travelTime: settings.travel_time,
      diffraction: settings.diffraction,
      early: settings.early,
    });
  }

  /** The head turns every frame, not every tick. */
  private follow(): void {
    const settings = readSettings();
    if (settings !== this.settings) this.takeSettings(settings);
    if (this.ears.follow(settings, this.clock.now().seconds)) this.director.cutListener();
    this.voices.setAudible(this.ears.node !== undefined);
    this.output.face(this.ears.axes, settings);
  }

  private readLevel(): void {
    this.level.work(this.clock.now().seconds, this.ears.node, () => budget.isUnder(LIMITS_MS.reading));
  }

  private observe(mayRead = true): Observation {
    const { settings, ears } = this;
    const layout = settings.early === "ism" ? this.rooms.read(settings) : undefined;
    const layoutText = layout ? JSON.stringify(layout) : "";
    if (layoutText !== this.layoutText) this.director.setLayout(layout);
    this.layoutText = layoutText;
    if (mayRead && (ears.node || this.isQueried) && budget.isUnder(LIMITS_MS.reading)) this.readLevel();
    return { clock: this.clock.now(), stage: this.level.stage(ears.node), listener: ears.position };
  }
}

let running: Runtime | undefined;
let isClosed = false;

export function sceneTree(): { tree: SceneTree; root: Node } | undefined {
  const tree = Engine.get_main_loop();
  const root = SceneTree.is(tree) && tree.get_root();
  return root && !isClosed && !Engine.is_editor_hint() ? { tree, root } : undefined;
}

/** Undefined in the editor, where Earshot is silent and idle, and once the game is over. */
export function runtime(): Runtime | undefined {
  const found = running ? undefined : sceneTree();
  if (found) running = new Runtime(found.tree, found.root);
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
  chosen.traceFrom = null;
  closing?.close();
}
