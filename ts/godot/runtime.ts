// Ties the scene tree to the simulation and the renderer. It is made when the first source needs it.
import type { Haste } from "../acoustics/director.ts";
import type { Inquiry } from "../acoustics/inspection/inspector.ts";
import { scale, type Vector } from "../acoustics/vector.ts";
import { Acoustics } from "./acoustics.ts";
import { attempt } from "./bridge/log.ts";
import { budget, LIMITS_MS } from "./frame-budget.ts";
import { FrameClock } from "./frame-clock.ts";
import { Engine, type Node, SceneTree } from "./generated/godot.ts";
import type { Level } from "./level/level.ts";
import { chosen, Ears } from "./listener/ears.ts";
import { isMixerBusy } from "./playback/mixer-lock.ts";
import { treatmentOf } from "./playback/mixing.ts";
import { Output } from "./playback/output.ts";
import { Pool } from "./playback/pool.ts";
import { Shots } from "./playback/shots.ts";
import type { Sound } from "./playback/sound.ts";
import { type Solver, Sources } from "./playback/sources.ts";
import { Voices } from "./playback/voices.ts";
import { Queries } from "./queries.ts";
import { readSettings } from "./settings.ts";
import type { Settings } from "./settings-table.ts";
import { addMonitors, NO_TICK, type Statistics } from "./statistics.ts";
import { Ticker, type TimedReply } from "./ticker.ts";
import { onPhysicsStep, watchTree } from "./tree-watch.ts";

/** With more than this waiting, none is solved in full. */
const RUSH_SOUNDS = 3;

const limitsOf = (isLoop: boolean) => (isLoop ? LIMITS_MS.loops : LIMITS_MS.oneShots);

export interface Inquirer {
  /** Undefined where nothing is wanted of this tick. */
  inquire(): Inquiry | undefined;
  take(inspection: NonNullable<TimedReply["inspection"]>): void;
}

export class Runtime {
  settings = readSettings();
  readonly ears = new Ears();
  readonly acoustics: Acoustics;
  readonly level: Level;
  readonly queries: Queries;
  readonly shots = new Shots((sound) => this.start(sound));
  readonly output: Output;
  readonly voices: Voices;
  readonly pool: Pool;
  readonly clock: FrameClock;
  readonly sources: Sources;
  /** Only while an instrument is on. */
  inquirer?: Inquirer;
  isPaused = false;
  /** Further sounds that are about to start. */
  backlog = 0;
  private readonly ticker: Ticker;
  private readonly closers: (() => void)[];
  private lastTick = NO_TICK;
  private readonly waiting = new Set<Sound>();

  constructor(
    private readonly tree: SceneTree,
    root: Node,
  ) {
    this.clock = new FrameClock(root);
    this.acoustics = new Acoustics(root, this.settings, this.ears, this.clock);
    this.level = this.acoustics.level;
    this.queries = new Queries(this.acoustics, this.ears);
    this.output = new Output(root, this.settings, (lane) =>
      treatmentOf(lane, this.isPaused, this.settings.underwater_cutoff_hz),
    );
    this.sources = new Sources(this.acoustics.director, this.level, () => ({
      settings: this.settings,
      clock: this.clock.now(),
      listener: this.ears.position,
    }));
    this.voices = new Voices(this.sources, this.output, () => this.pool);
    this.pool = new Pool((point) => this.queries.shareHeard(point), this.voices);
    this.ticker = new Ticker(budget.isLockstep, (reply) => {
      const { acoustics, output, clock } = this;
      this.lastTick = { ...reply.backend, longest_wait_ticks: reply.longestWait };
      if (acoustics.levers.observe(output.mix, this.settings, clock.now().seconds, reply.milliseconds))
        acoustics.setConditions();
      acoustics.director.takeReply(reply);
      this.queries.sky = reply.sky;
      this.sources.takePitches(reply.pitches);
      if (reply.inspection) this.inquirer?.take(reply.inspection);
    });
    this.takeSettings(this.settings);
    this.level.explore(root);
    this.closers = [
      watchTree(tree, root, [this.level, this.acoustics.rooms, this.ears.finder]),
      addMonitors(() => this.statistics()),
    ];
    if (this.acoustics.physics.answersInStepsOnly)
      this.closers.push(onPhysicsStep(tree, () => budget.spend(() => this.step())));
  }

  hasTimeToStart(isLoop: boolean): boolean {
    return budget.isUnder(limitsOf(isLoop).starting);
  }

  /** A new inlet needs Godot's audio lock. */
  wouldWaitForMixer(): boolean {
    const { inlets, mix } = this.output;
    return !budget.isLockstep && isMixerBusy(mix, this.voices.count) && !inlets.hasFree;
  }

  start(sound: Sound): void {
    if (this.hasTimeToStart(sound.isLoop)) this.startAtOnce(sound);
    else this.waiting.add(sound);
  }

  startAtOnce(sound: Sound): void {
    if (!this.acoustics.canSolve && sound.manner.isInRoom) {
      this.waiting.add(sound);
      return;
    }
    this.waiting.delete(sound);
    budget.spend(() => {
      this.follow();
      const isLeftToTick = !budget.isUnder(LIMITS_MS.loops.placing) && !this.ticker.isLate;
      const canWait = sound.isLoop && (isLeftToTick || this.acoustics.awaitsLevel);
      const isPlaced = !canWait && !sound.emitter?.bed;
      this.voices.start(sound, isPlaced ? () => this.solverFor(sound) : undefined);
    });
  }

  /** Call it where nodes may be added, after starting sounds. */
  openBuses(): void {
    if (!this.output.buses.areAsleep) return;
    this.output.mend();
    this.output.buses.wake();
  }

  /** The head turns every frame, not every tick. */
  follow(): void {
    const settings = readSettings();
    if (settings !== this.settings) this.takeSettings(settings);
    if (this.ears.follow(settings, this.clock.now().seconds)) this.acoustics.director.cutListener();
    const { seconds } = this.clock.now();
    this.pool.follow(seconds, this.ears.position, this.tree.is_paused());
    this.queries.advance(seconds);
    if (this.tree.is_paused() !== this.isPaused) {
      this.isPaused = !this.isPaused;
      this.output.buses.treatAll();
    }
    const speed = Math.min(Math.max(Engine.get_time_scale(), settings.slowest_speed), 1);
    this.voices.follow(this.ears.node?.get_world_3d()?.get_instance_id(), speed, this.isPaused);
    this.output.face(this.ears.axes, settings);
  }

  endFrame(): void {
    const { acoustics } = this;
    const ended = budget.spend(() => {
      const frameSeconds = this.clock.advance();
      attempt(() => this.follow());
      if (this.output.renew(this.settings)) this.restart();
      for (const sound of this.waiting) attempt(() => this.start(sound));
      this.shots.follow();
      attempt(() => this.pool.review());
      acoustics.lookForEdits(frameSeconds);
      if (this.ears.node && acoustics.awaitsLevel) acoustics.observe();
      const { seconds } = this.clock.now();
      const isTickDue = this.ears.node !== undefined && !acoustics.awaitsLevel && this.ticker.isDue(seconds);
      attempt(() => acoustics.probe(isTickDue));
      if (isTickDue) {
        this.ticker.run(seconds, acoustics.director.conditions.quality.tickHz, () => {
          const seen = acoustics.observe();
          this.sources.report(budget.timer(LIMITS_MS.retuning));
          const request = acoustics.director.nextTick(seen);
          if (this.inquirer) attempt(() => Object.assign(request, { inquiry: this.inquirer?.inquire() }));
          return request;
        });
      }
      const sounds = this.voices.update(frameSeconds);
      attempt(() => this.output.mend());
      attempt(() => this.openBuses());
      acoustics.endFrame();
      this.queries.endFrame();
      return sounds;
    });
    // Last, since a game may free nodes and play others when it hears of one.
    for (const sound of ended) attempt(() => sound.end());
  }

  /** The point is in units. */
  opennessAt(point: Vector): number {
    return this.queries.figureAt("openness", this.inMetres(point));
  }

  inMetres(point: Vector): Vector {
    return scale(point, 1 / this.settings.units_per_metre);
  }

  /** How a question that must be answered now shares the frame. */
  hasteOfQuery(): Haste | undefined {
    return budget.isLockstep ? undefined : this.haste(false);
  }

  statistics(): Statistics {
    return {
      voices: this.voices.count,
      sounding: this.pool.budget.counts(),
      waiting: this.waiting.size + this.backlog,
      resting: this.pool.budget.restingCount,
      ...this.level.counts(),
      is_ready: this.acoustics.isReady,
      late: this.acoustics.director.conditions.late,
      probes: this.acoustics.director.rota.prober.probes,
      ...this.ticker.totals,
      ...this.lastTick,
      ...this.acoustics.levers.statistics(this.output.mix, this.settings),
      ray_batches: this.acoustics.director.tracedBatches,
      tick_ms: this.ticker.lastTickMs,
      frame_ms: budget.lastFrameMs,
      emit_ms: budget.lastChargedMs,
      longest_frame_ms: budget.longestFrameMs,
    };
  }

  close(): void {
    for (const close of this.closers) close();
    this.ticker.close();
    this.ears.close();
    this.output.close();
    for (const sound of this.voices.abandon()) sound.stop();
    this.level.release();
  }

  /** In a new renderer. */
  private restart(): void {
    this.acoustics.levers.setBudget(this.output.mix, this.settings);
    for (const sound of this.voices.abandon()) this.waiting.add(sound);
  }

  /** For physics that can be asked only now. */
  private step(): void {
    this.follow();
    for (const sound of this.waiting) attempt(() => this.start(sound));
    attempt(() => this.acoustics.probe());
  }

  private solverFor({ isLoop, emitter }: Sound): Solver {
    const limits = limitsOf(isLoop);
    // A loop has time to be put right by the next ticks.
    const seen = this.acoustics.observe(budget.isLockstep || !isLoop);
    const isRush = !budget.isLockstep && this.waiting.size + this.backlog > RUSH_SOUNDS;
    // The first sound of a place would cast the listener's probe and then its own.
    const isSecondProbe =
      isLoop &&
      !budget.isLockstep &&
      seen.space !== undefined &&
      !this.acoustics.director.rota.prober.knowsRoomAt(seen.listener);
    const isBare = !this.ears.node || emitter?.isSlight || isRush || isSecondProbe || !budget.isUnder(limits.solving);
    return { seen, haste: isBare || !budget.isLockstep ? this.haste(isBare, limits.tracing) : undefined };
  }

  private haste(isBare: boolean, tracingMs = LIMITS_MS.oneShots.tracing): Haste {
    return { isBare, hasTime: () => budget.isUnder(tracingMs) };
  }

  private takeSettings(settings: Settings): void {
    this.settings = settings;
    this.acoustics.takeSettings(settings);
    this.acoustics.levers.setBudget(this.output.mix, settings);
    this.pool.takeSettings(settings);
    this.output.buses.treatAll();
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
