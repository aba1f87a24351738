// Ties the scene tree to the simulation and the renderer. It is made when the first source needs it.

import type { DebugRequest } from "../../acoustics/debug/inspector.ts";
import type { TimeBudget } from "../../acoustics/front-end.ts";
import type { Vector } from "../../acoustics/math/vector.ts";
import { Engine, type Node, SceneTree } from "../../bindings/generated/godot.ts";
import { attempt } from "../../bindings/log.ts";
import type { Settings } from "../../shared/settings-table.ts";
import { levelSpace } from "../common/level-space.ts";
import { ListenerPose, listenerOverrides } from "../listener/listener-pose.ts";
import { busControlsOf } from "../mixer/mix-state.ts";
import { isMixerBusy } from "../mixer/mixer-lock.ts";
import { Output } from "../mixer/output.ts";
import { NodelessSounds } from "../playback/nodeless-sounds.ts";
import { SoundScheduler, timeBudgetOf } from "../playback/sound-scheduler.ts";
import { Sources } from "../playback/sources.ts";
import { VoiceBudget } from "../playback/voice-budget.ts";
import { Voices } from "../playback/voices.ts";
import { Queries } from "../queries/queries.ts";
import type { Level } from "../scene/level.ts";
import { pollSettings, readSettings } from "../settings.ts";
import { AcousticScene } from "./acoustic-scene.ts";
import { frameBudget, LIMITS_MS } from "./frame-budget.ts";
import { FrameClock } from "./frame-clock.ts";
import { addMonitors, NO_TICK, type Statistics } from "./statistics.ts";
import { isSuspended } from "./step-node.ts";
import { Ticker, type TimedReply } from "./ticker.ts";
import { watchTree } from "./tree-watch.ts";
import { Upkeep } from "./upkeep.ts";

export interface DebugClient {
  /** Undefined where nothing is wanted of this tick. */
  nextRequest(): DebugRequest | undefined;
  take(inspection: NonNullable<TimedReply["inspection"]>): void;
}

export class Runtime {
  settings = readSettings();
  readonly listenerPose = new ListenerPose();
  readonly acoustics: AcousticScene;
  readonly level: Level;
  readonly queries: Queries;
  readonly scheduler = new SoundScheduler(this);
  readonly nodelessSounds = new NodelessSounds((sound) => this.scheduler.start(sound));
  readonly output: Output;
  readonly voices: Voices;
  readonly voiceBudget: VoiceBudget;
  readonly clock: FrameClock;
  readonly sources: Sources;
  /** Only while a debug tool is on. */
  debugClient?: DebugClient;
  isPaused = false;
  private isSuspended = false;
  private speed = 1;
  private readonly ticker: Ticker;
  private readonly closers: (() => void)[];
  private readonly upkeep = new Upkeep();
  private lastTick = NO_TICK;

  constructor(
    private readonly tree: SceneTree,
    root: Node,
  ) {
    this.clock = new FrameClock(root);
    this.acoustics = new AcousticScene(root, this.settings, this.listenerPose, this.clock);
    this.level = this.acoustics.level;
    this.queries = new Queries(this.acoustics, this.listenerPose);
    this.output = new Output(this.settings, (submix) =>
      busControlsOf(submix, this.isPaused, this.isSuspended, this.settings.underwater_cutoff_hz),
    );
    this.sources = new Sources(this.acoustics.frontEnd, this.level, () => ({
      settings: this.settings,
      clock: this.clock.now(),
      listener: this.listenerPose.position,
    }));
    this.voices = new Voices(this.sources, this.output);
    this.voiceBudget = new VoiceBudget((point) => this.queries.shareHeard(point), this.scheduler);
    this.ticker = new Ticker((reply) => {
      const { acoustics, output, clock } = this;
      this.lastTick = { ...reply.backend, longest_wait_ticks: reply.longestWait };
      if (acoustics.qualitySettings.observe(output.mix, this.settings, clock.now().seconds, reply.milliseconds))
        acoustics.setConditions();
      acoustics.frontEnd.takeReply(reply);
      this.queries.sky = reply.sky;
      this.sources.takePitches(reply.pitches);
      if (reply.inspection) this.debugClient?.take(reply.inspection);
    });
    this.takeSettings(this.settings);
    this.closers = [
      this.level.watch(tree, root),
      watchTree(tree, root, [this.acoustics.rooms, this.listenerPose.finder, this.scheduler.areaBuses]),
      addMonitors(() => this.statistics()),
    ];
    this.paceUnheard();
  }

  get isTickLate(): boolean {
    return this.ticker.isLate;
  }

  /** After the nodes' physics steps, so that a new sound's place is that of the present step. */
  step(): void {
    attempt(() => this.acoustics.followServerBodies());
    this.scheduler.step();
    if (!this.acoustics.physics.answersInStepsOnly) return;
    this.follow();
    this.acoustics.probe();
  }

  /** The settings and the listener's place, which is all that a query needs. */
  followListener(settings = readSettings()): void {
    if (settings !== this.settings) this.takeSettings(settings);
    this.level.originShifts.follow();
    if (this.listenerPose.follow(settings, this.clock.now().seconds)) this.acoustics.frontEnd.cutListener();
  }

  /** The head turns every frame, not every tick. */
  follow(settings = readSettings()): void {
    this.followListener(settings);
    const { seconds } = this.clock.now();
    this.voiceBudget.advance(seconds, this.listenerPose.position, this.tree.is_paused());
    this.queries.advance(seconds);
    const speed = Math.min(Math.max(Engine.get_time_scale(), settings.slowest_speed), 1);
    if (this.tree.is_paused() !== this.isPaused || speed !== this.speed) {
      Object.assign(this, { isPaused: this.tree.is_paused(), speed });
      this.output.buses.updateControls();
      this.paceUnheard();
    }
    this.voices.follow(this.listenerPose.node?.get_world_3d()?.get_instance_id(), speed, this.isPaused);
    this.output.face(this.listenerPose.axes, settings);
  }

  endFrame(): void {
    const { acoustics } = this;
    const ended = frameBudget.spend(() => {
      const frameSeconds = this.clock.advance();
      frameBudget.simulatedClock?.endFrame(frameSeconds);
      attempt(() => this.follow(pollSettings()));
      if (this.output.renew(this.settings)) this.restart();
      this.followSuspension();
      this.nodelessSounds.follow();
      if (frameBudget.isLockstep) acoustics.lookForEdits(frameSeconds);
      if (this.listenerPose.node && acoustics.awaitsLevel) acoustics.observe();
      const { seconds } = this.clock.now();
      const mayTick = this.listenerPose.node !== undefined && !acoustics.awaitsLevel;
      const isTickDue =
        mayTick &&
        this.ticker.isDue(seconds) &&
        !this.level.awaitsShift(this.listenerPose.node, this.sources.freeNodes());
      const upkeepSeconds = this.upkeep.take(frameSeconds, isTickDue);
      const isUpkeepDue = frameBudget.isLockstep || upkeepSeconds > 0;
      if (isUpkeepDue && !frameBudget.isLockstep) acoustics.lookForEdits(upkeepSeconds);
      attempt(() => acoustics.probe(isTickDue, isUpkeepDue));
      if (isTickDue) {
        this.ticker.run(seconds, acoustics.frontEnd.conditions.quality, () => {
          // What arrives is read at the frame's end, in the time that the tick leaves.
          const observation = acoustics.observe(frameBudget.isLockstep || !this.level.isArriving);
          this.sources.report(frameBudget.timer(LIMITS_MS.updatingTraits));
          const request = acoustics.frontEnd.nextTick(observation);
          if (this.debugClient)
            attempt(() => Object.assign(request, { debugRequest: this.debugClient?.nextRequest() }));
          return request;
        });
      }
      const sounds = this.voices.update(frameSeconds).concat(this.scheduler.collect(frameSeconds));
      attempt(() => this.output.repairLayout());
      attempt(() => this.updateInlets(seconds));
      acoustics.endFrame(isUpkeepDue);
      attempt(() => this.sources.followHeld(() => acoustics.observeByProbe()));
      this.queries.endFrame();
      attempt(() => this.level.endFrame(this.listenerPose.node, this.sources.freeNodes()));
      return sounds;
    });
    // Last, since a game may free nodes and play others when it hears of one.
    for (const sound of ended) attempt(() => sound.end());
  }

  /** The point is in units. */
  opennessAt(point: Vector): number {
    return this.queries.figureAt("openness", this.inMetres(point));
  }

  /** From the game's coordinates into the level's. */
  inMetres(point: Vector): Vector {
    this.level.originShifts.follow();
    return levelSpace.pointOf(point, this.settings.units_per_metre);
  }

  /** The time budget of a query that must be answered in this frame. */
  timeBudgetOfQuery(): TimeBudget | undefined {
    return frameBudget.isLockstep ? undefined : timeBudgetOf(false);
  }

  statistics(): Statistics {
    return {
      voices: this.voices.count,
      sounding: this.voiceBudget.allocator.counts(),
      waiting: this.scheduler.queue.size + this.scheduler.backlog,
      resting: this.voiceBudget.allocator.restingCount,
      ...this.level.counts(),
      is_ready: this.acoustics.isReady,
      late: this.acoustics.frontEnd.conditions.late,
      probes: this.acoustics.frontEnd.rayScheduler.prober.probes,
      ...this.ticker.totals,
      ...this.lastTick,
      ...this.acoustics.qualitySettings.statistics(this.output.mix, this.settings),
      ray_batches: this.acoustics.frontEnd.tracedBatches,
      tick_ms: this.ticker.lastTickMs,
      frame_ms: frameBudget.lastFrameMs,
      emit_ms: frameBudget.lastChargedMs,
      longest_frame_ms: frameBudget.longestFrameMs,
    };
  }

  close(): void {
    for (const close of this.closers) close();
    this.ticker.close();
    this.listenerPose.close();
    this.scheduler.stopAll(this.voices.abandon());
    this.output.close();
    this.level.release();
  }

  /** In a new renderer. */
  private restart(): void {
    this.acoustics.qualitySettings.setBudget(this.output.mix, this.settings);
    this.paceUnheard();
    this.scheduler.restart(this.voices.abandon());
  }

  private followSuspension(): void {
    if (isSuspended() === this.isSuspended) return;
    this.isSuspended = !this.isSuspended;
    this.output.buses.updateControls();
    this.paceUnheard();
  }

  private paceUnheard(): void {
    this.output.feeds.pace(this.speed, this.isPaused, this.isSuspended);
  }

  private updateInlets(seconds: number): void {
    this.output.inlets.update(
      seconds,
      () => frameBudget.isRepeatable || !isMixerBusy(this.output.mix, this.voices.count),
    );
  }

  private takeSettings(settings: Settings): void {
    this.settings = settings;
    this.acoustics.takeSettings(settings);
    this.acoustics.qualitySettings.setBudget(this.output.mix, settings);
    this.voiceBudget.takeSettings(settings);
    this.output.buses.updateControls();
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
  listenerOverrides.listener = null;
  listenerOverrides.traceFrom = null;
  closing?.close();
}
