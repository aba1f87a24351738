// Ties the scene tree to the simulation and the renderer. It is made when the first source needs it.
import { airAbsorption } from "../acoustics/air.ts";
import { Director, type Haste, type Observation } from "../acoustics/director.ts";
import { opennessAt } from "../acoustics/openness.ts";
import { type Hearing, hear, shareHeard } from "../acoustics/queries.ts";
import type { Scene } from "../acoustics/scene.ts";
import { scale, type Vector } from "../acoustics/vector.ts";
import { Survey } from "../sounds/survey.ts";
import { attempt } from "./bridge/log.ts";
import { type NativeVoice, native } from "./bridge/native.ts";
import { Workshop } from "./bridge/workshop.ts";
import { FrameBudget } from "./frame-budget.ts";
import { FrameClock } from "./frame-clock.ts";
import { Engine, type Node, SceneTree } from "./generated/godot.ts";
import { Arrival } from "./level/arrival.ts";
import { AuthoredRooms } from "./level/authored-rooms.ts";
import { Level } from "./level/level.ts";
import { chosen, Ears } from "./listener/ears.ts";
import { treatmentOf } from "./playback/mixing.ts";
import { Output } from "./playback/output.ts";
import { Pool } from "./playback/pool.ts";
import { Shots } from "./playback/shots.ts";
import type { Sound } from "./playback/sound.ts";
import { type Solver, Sources } from "./playback/sources.ts";
import { Voices } from "./playback/voices.ts";
import { readSettings } from "./settings.ts";
import type { Settings } from "./settings-table.ts";
import { addMonitors, type Statistics } from "./statistics.ts";
import { Ticker } from "./ticker.ts";
import { watchTree } from "./tree-watch.ts";

/** Earshot stops each kind of work once it has held a frame for this many milliseconds. */
const LIMITS_MS = {
  reading: 3.5,
  /** Judging who is audible. */
  surveying: 5,
  /** A sound past `solving` starts with no echoes and a rough tail. One past `starting` waits for the next frame. */
  oneShots: { tracing: 2.5, solving: 2.5, starting: 5 },
  /** A loop past `placing` runs unheard until the next tick, which keeps it in step with those before it. */
  loops: { tracing: 0, solving: 0.5, placing: 2, starting: 5 },
};

/** A film has all the time, but should hear what a game would. */
const MOST_SURVEYS_A_FRAME = 48;

/** With more than this waiting, none is solved in full. */
const RUSH_SOUNDS = 3;

const QUICK_MIX_VOICES = 8;

const limitsOf = (isLoop: boolean) => (isLoop ? LIMITS_MS.loops : LIMITS_MS.oneShots);

export const budget = new FrameBudget();

export class Runtime {
  settings = readSettings();
  readonly ears = new Ears();
  readonly level = new Level(this.settings, new Workshop(budget.isLockstep));
  private readonly arrival = new Arrival(this.level);
  readonly shots = new Shots((sound) => this.start(sound));
  readonly output: Output;
  readonly voices: Voices;
  readonly pool: Pool;
  /** Takes metres. */
  private readonly openness = new Survey((point) => this.survey(({ stage }) => opennessAt(native, stage.world, point)));
  readonly director = new Director<NativeVoice>(native);
  private readonly rooms = new AuthoredRooms();
  readonly clock: FrameClock;
  private readonly sources: Sources;
  /** What this frame's surveys are made in, and how many there have been. */
  private surveyed?: { scene: Scene; count: number };
  isPaused = false;
  /** Further sounds that are about to start. */
  backlog = 0;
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
    this.output = new Output(root, this.settings, (lane) =>
      treatmentOf(lane, this.isPaused, this.settings.underwater_cutoff_hz),
    );
    this.sources = new Sources(this.director, this.level, () => ({
      settings: this.settings,
      clock: this.clock.now(),
      listener: this.ears.position,
    }));
    this.voices = new Voices(this.sources, this.output, () => this.pool);
    this.pool = new Pool((point) => this.survey((scene) => shareHeard(scene, point)), this.voices);
    this.ticker = new Ticker(budget.isLockstep, (reply) => {
      this.director.takeReply(reply);
      this.sources.takePitches(reply.pitches);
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

  /** A new inlet needs Godot's audio lock, which a mix of many voices holds for milliseconds. */
  wouldWaitForMixer(): boolean {
    const { inlets, mix } = this.output;
    return !budget.isLockstep && this.voices.count > QUICK_MIX_VOICES && !inlets.hasFree && native.isMixing(mix) > 0;
  }

  start(sound: Sound): void {
    if (this.hasTimeToStart(sound.isLoop)) this.startAtOnce(sound);
    else this.waiting.add(sound);
  }

  startAtOnce(sound: Sound): void {
    this.waiting.delete(sound);
    budget.spend(() => {
      this.follow();
      const isPlaced = !sound.isLoop || (budget.isUnder(LIMITS_MS.loops.placing) && !this.awaitsLevel());
      this.voices.start(sound, isPlaced ? () => this.solverFor(sound) : undefined);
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
      this.shots.follow();
      attempt(() => this.pool.review());
      // With nobody to hear and nobody asking, as on a server, the level is left alone.
      if (this.ears.node || this.isQueried) this.level.lookForEdits(frameSeconds);
      if (this.ears.node && this.awaitsLevel()) this.observe();
      if (this.ears.node && !this.awaitsLevel()) {
        this.ticker.run(this.clock.now().seconds, () => {
          const seen = this.observe();
          this.sources.report();
          return this.director.nextTick(seen);
        });
      }
      const sounds = this.voices.update(frameSeconds);
      attempt(() => this.output.mend());
      attempt(() => this.openBuses());
      if (this.ears.node || this.isQueried) this.readLevel();
      this.arrival.endFrame();
      this.surveyed = undefined;
      return sounds;
    });
    // Last, since a game may free nodes and play others when it hears of one.
    for (const sound of ended) attempt(() => sound.end());
  }

  /** The point is in units. */
  opennessAt(point: Vector): number {
    this.isQueried = true;
    // Past the frame's share, the listener's place stands in for one that has not been seen.
    const { openness } = this;
    const metres = scale(point, 1 / this.settings.units_per_metre);
    return openness.at(metres) ?? openness.recalled(this.ears.position) ?? 0;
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
      sounding: this.pool.budget.counts(),
      waiting: this.waiting.size + this.backlog,
      resting: this.pool.budget.restingCount,
      ...this.level.counts(),
      is_ready: this.level.isReady,
      ...this.ticker.totals,
      ray_batches: this.director.tracedBatches,
      tick_ms: this.ticker.lastTickMs,
      frame_ms: budget.lastFrameMs,
      emit_ms: budget.lastChargedMs,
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

  private solverFor({ isLoop }: Sound): Solver {
    const limits = limitsOf(isLoop);
    // A loop has time to be put right by the next ticks.
    const seen = this.observe(budget.isLockstep || !isLoop);
    const isRush = !budget.isLockstep && this.waiting.size + this.backlog > RUSH_SOUNDS;
    const isBare = !this.ears.node || isRush || !budget.isUnder(limits.solving);
    return { seen, haste: isBare || !budget.isLockstep ? this.haste(isBare, limits.tracing) : undefined };
  }

  /** Undefined where this frame has no time left for it. */
  private survey(measure: (scene: Scene) => number): number | undefined {
    const hasTime = (this.surveyed?.count ?? 0) < MOST_SURVEYS_A_FRAME && budget.isUnder(LIMITS_MS.surveying);
    // The first of a frame is always made, so that there is something to go by.
    if (!hasTime && this.surveyed) return undefined;
    this.surveyed ??= { scene: this.director.sceneElsewhere(this.observe(budget.isLockstep), false), count: 0 };
    this.surveyed.count++;
    return measure(this.surveyed.scene);
  }

  private haste(isBare: boolean, tracingMs = LIMITS_MS.oneShots.tracing): Haste {
    return { isBare, hasTime: () => budget.isUnder(tracingMs) };
  }

  private takeSettings(settings: Settings): void {
    this.settings = settings;
    this.level.takeSettings(settings);
    this.pool.takeSettings(settings);
    this.output.buses.treatAll();
    this.director.setConditions({
      airPerMetre: airAbsorption(settings.temperature_c, settings.humidity_percent),
      speedOfSound: settings.speed_of_sound,
      travelTime: settings.travel_time,
      diffraction: settings.diffraction,
      early: settings.early,
    });
  }

  /** The head turns every frame, not every tick. */
  follow(): void {
    const settings = readSettings();
    if (settings !== this.settings) this.takeSettings(settings);
    if (this.ears.follow(settings, this.clock.now().seconds)) this.director.cutListener();
    const { seconds } = this.clock.now();
    this.pool.follow(seconds, this.ears.position, this.tree.is_paused());
    this.openness.advance(seconds, this.ears.position);
    if (this.tree.is_paused() !== this.isPaused) {
      this.isPaused = !this.isPaused;
      this.output.buses.treatAll();
    }
    const speed = Math.min(Math.max(Engine.get_time_scale(), settings.slowest_speed), 1);
    this.voices.follow(this.ears.node?.get_world_3d()?.get_instance_id(), speed, this.isPaused);
    this.output.face(this.ears.axes, settings);
  }

  private awaitsLevel(): boolean {
    return !budget.isLockstep && this.arrival.isUnderWay();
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
