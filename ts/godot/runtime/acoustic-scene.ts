// Gives the simulation its geometry: Earshot's copy of the level, or Godot's physics while the probe is on.

import { airAbsorption } from "../../acoustics/direct/air-absorption.ts";
import { type Observation, SimulationFrontEnd, type TimeBudget } from "../../acoustics/front-end.ts";
import type { RayCaster } from "../../acoustics/kernels.ts";
import type { Vector } from "../../acoustics/math/vector.ts";
import type { Node, World3D } from "../../bindings/generated/godot.ts";
import { type NativeVoice, native } from "../../bindings/native.ts";
import { ThreadPool } from "../../bindings/thread-pool.ts";
import type { Settings } from "../../shared/settings-table.ts";
import { isInTree } from "../common/nodes.ts";
import type { ListenerPose } from "../listener/listener-pose.ts";
import { AuthoredRooms } from "../scene/authored-rooms.ts";
import { Level } from "../scene/level.ts";
import { LevelLoading } from "../scene/level-loading.ts";
import { ProbePhysics } from "../scene/probe/probe-physics.ts";
import { DeferredWork } from "./deferred-work.ts";
import { DEFERRED_WORK, frameBudget, LIMITS_MS } from "./frame-budget.ts";
import type { FrameClock } from "./frame-clock.ts";
import { backendChoiceOf, QualitySettings } from "./quality-settings.ts";

/**
 * Frames for which loops wait for a new level. Some bodies join the physics a frame late, and visual meshes never do.
 * Chosen by hand: more delays loops, and fewer lets them be heard through walls.
 */
const UNSEEN_FRAMES = { colliders: 2, visualMeshes: 15 };
/**
 * The first query waits this long for a loading level, and then the probe answers. Chosen by hand: it trades one long
 * frame against a rougher answer.
 */
const MAX_AWAITED_MS = 100;

/** Of a sound that the tracer must not have yet. Without `byProbe` it begins silent. */
interface Hold {
  byProbe?: { observation: Observation; timeBudget: TimeBudget };
}

export class AcousticScene {
  readonly frontEnd = new SimulationFrontEnd<NativeVoice>(native);
  readonly level: Level;
  readonly rooms = new AuthoredRooms();
  readonly physics: ProbePhysics;
  readonly qualitySettings = new QualitySettings();
  /** With nobody to hear and nobody asking, as on a server, the level is left alone. */
  isQueried = false;
  private readonly loading: LevelLoading;
  private readonly probing = new DeferredWork(frameBudget, DEFERRED_WORK.standInProbe);
  private layoutText = "";
  private hasAwaitedLevel = false;
  private hasProbedArrivals = false;
  /** In this frame. */
  private hasReadForSound = false;

  constructor(
    private readonly root: Node,
    private settings: Settings,
    private readonly listenerPose: ListenerPose,
    private readonly clock: FrameClock,
  ) {
    this.level = new Level(
      settings,
      new ThreadPool(frameBudget.timing, frameBudget.simulatedClock),
      () => this.physics.canBeAsked,
    );
    this.physics = new ProbePhysics(root, () => this.level.materials, this.level.invisibleWalls.leftOut);
    this.loading = new LevelLoading(this.level);
  }

  /** By the setting, or for as long as a level is being read. */
  get isProbing(): boolean {
    return (
      this.settings.late === "probe" ||
      (!frameBudget.isLockstep && this.listenerPose.node !== undefined && this.loading.isUnderWay())
    );
  }

  get isReady(): boolean {
    return this.settings.late === "probe" ? !this.readsLevel || this.level.isRead : this.level.isReady;
  }

  /** While this is true, neither the tracer nor the probe can see the level's walls yet. */
  get awaitsLevel(): boolean {
    const frames = this.settings.visual_meshes ? UNSEEN_FRAMES.visualMeshes : UNSEEN_FRAMES.colliders;
    return !frameBudget.isLockstep && this.settings.late === "traced" && this.loading.isUnderWay(frames);
  }

  /** False where a sound has to wait for the physics step. */
  get canSolve(): boolean {
    return this.physics.canBeAsked || !this.isProbing;
  }

  takeSettings(settings: Settings): void {
    this.settings = settings;
    this.level.takeSettings(settings);
    this.setConditions();
  }

  setConditions(): void {
    const { settings, isProbing } = this;
    this.frontEnd.setConditions({
      ...airAbsorption(settings.temperature_c, settings.humidity_percent),
      speedOfSound: settings.speed_of_sound,
      travelTime: settings.travel_time,
      diffraction: settings.diffraction,
      early: settings.early,
      late: isProbing ? "probe" : "traced",
      probeRays: settings.probe_rays,
      probeBounces: settings.probe_bounces,
      quality: this.qualitySettings.qualityOf(settings),
      backend: backendChoiceOf(settings),
    });
  }

  /** `seconds` have passed since the last call. */
  lookForEdits(seconds: number): void {
    if (this.readsLevel) this.level.lookForEdits(seconds);
  }

  /** In each physics step. The probe hears them without this. */
  followServerBodies(): void {
    if (!this.level.serverBodies.needsStep(this.clock.frameEndSeconds) || !this.wantsLevel) return;
    this.level.originShifts.follow();
    this.level.serverBodies.step(this.clock.now().seconds, () => this.world, this.level.focus);
  }

  /** Once a frame, or in the physics step where the physics answers only there. */
  probe(isTickDue = false, isUpkeepDue = true): void {
    if (!this.listenerPose.node || !this.isProbing || !this.physics.canBeAsked || this.awaitsLevel) return;
    // As a stand-in it shares its frames with the reading of the level, and with the sounds that came with that.
    const isStandIn = this.settings.late !== "probe";
    if (isStandIn && !isUpkeepDue && !this.frontEnd.rayScheduler.hasUnprobedSources) return;
    const isInTime = frameBudget.timer(LIMITS_MS.probing);
    const hasTime = () => isInTime() && (!isStandIn || frameBudget.isUnder(LIMITS_MS.loading));
    this.frontEnd.probe(this.observe(false), hasTime, !isStandIn || this.probing.mayRun(isTickDue));
  }

  endFrame(isUpkeepDue: boolean): void {
    this.hasReadForSound = false;
    if (!isUpkeepDue && !this.level.hasWork && !this.isProbing) return;
    const { isProbing } = this;
    const isLoading = this.wantsLevel && isProbing;
    if (isProbing && isUpkeepDue) this.physics.prepare(this.listenerPose.node);
    // Reading the level must make progress, however much of the frame the probe has taken.
    const owedMs = isLoading || this.level.isArriving ? LIMITS_MS.minReading : 0;
    this.readLevel(frameBudget.timer(Math.max(frameBudget.leftUntil(LIMITS_MS.reading), owedMs)));
    this.loading.endFrame();
    this.hasProbedArrivals &&= !this.level.isWholeNearFocus;
    this.hasAwaitedLevel &&= !this.level.isReady;
  }

  observe(mayRead = true): Observation {
    const { settings, listenerPose, level } = this;
    const layout = settings.early === "ism" ? this.rooms.read(settings) : undefined;
    const layoutText = layout ? JSON.stringify(layout) : "";
    if (layoutText !== this.layoutText) this.frontEnd.setRoomLayout(layout);
    this.layoutText = layoutText;
    const clock = this.clock.now();
    if (mayRead && frameBudget.isUnder(LIMITS_MS.reading)) this.readLevel();
    // A small level is in the world as soon as that is asked for.
    const traced =
      !this.isProbing || (this.wantsLevel && level.isRead) ? level.snapshot(listenerPose, clock.seconds) : undefined;
    const { isProbing } = this;
    if (isProbing !== (this.frontEnd.conditions.late === "probe")) this.setConditions();
    const { position: listener, tracksDoppler } = listenerPose;
    if (traced && !isProbing) return { clock, geometry: traced, listener, tracksDoppler };
    return this.observeInPhysics();
  }

  /** For the sounds that are held. Undefined where the physics cannot be asked now, or lacks some of the walls. */
  observeByProbe(): Observation | undefined {
    if (this.settings.visual_meshes || !this.physics.canBeAsked) return undefined;
    // What it last found round the listener may be from before the level came.
    if (!this.isProbing && !this.hasProbedArrivals) this.frontEnd.rayScheduler.prober.cut();
    this.hasProbedArrivals = true;
    return this.observeInPhysics();
  }

  /**
   * Undefined unless a new sound could be heard through walls that have come and are not in the world yet. A loop can wait
   * for those that join the physics a frame late. A one-shot cannot, and is held only if the physics has one in its way.
   */
  holdFor(positionOf: () => Vector | undefined, canWait: boolean): Hold | undefined {
    const { level, listenerPose, settings } = this;
    const { node, position: listener } = listenerPose;
    if (!node || !this.wantsLevel) return undefined;
    if (this.physics.canBeAsked) level.serverBodies.searchBetween(() => this.world, listener, positionOf);
    const source = level.isArriving && !frameBudget.isLockstep && positionOf();
    if (!source || !level.bringForward(listener, source)) return undefined;
    const leftMs = frameBudget.leftUntil(canWait ? LIMITS_MS.reading : LIMITS_MS.oneShots.starting);
    // Even a full frame has time for the bullet that came with a shot.
    const ms = this.hasReadForSound ? leftMs : Math.max(leftMs, LIMITS_MS.minReading);
    const hasTime = frameBudget.timer(ms);
    this.hasReadForSound = true;
    if (ms > 0) this.readLevel(() => !level.isWholeNearFocus && hasTime());
    if (this.isProbing || level.isWholeNearFocus) return undefined;
    if (canWait) return {};
    if (!this.physics.hasWallBetween(node, source, listener, settings)) return undefined;
    const observation = this.observeByProbe();
    const isMinimal = !frameBudget.isUnder(LIMITS_MS.oneShots.starting);
    return { byProbe: observation && { observation, timeBudget: { isMinimal, hasTime } } };
  }

  /** For a game's question about a path. The first that meets an arriving level waits a while for it to be built. */
  prepareToAnswer(): void {
    this.isQueried = true;
    if (this.hasAwaitedLevel || this.level.isReady || !this.wantsLevel) return;
    const hasTime = frameBudget.timer(MAX_AWAITED_MS);
    for (this.observe(); !frameBudget.isLockstep && this.loading.isUnderWay() && hasTime(); this.observe())
      this.hasAwaitedLevel = true;
  }

  /** What rays can be cast in. Undefined where the probe is on and the physics cannot be asked now. */
  rayCaster(): RayCaster | undefined {
    const { rayCaster, geometry } = this.observe(frameBudget.isLockstep);
    return this.isProbing ? rayCaster : native.rayCasterOfWorld(geometry.world);
  }

  private observeInPhysics(): Observation {
    const { node, position: listener, tracksDoppler } = this.listenerPose;
    const clock = this.clock.now();
    const geometry = this.level.snapshotOfGrids(node, clock.seconds);
    const rayCaster = this.physics.rayCaster(node, geometry.world, this.settings, clock.seconds);
    return { clock, geometry, listener, tracksDoppler, rayCaster };
  }

  private get world(): World3D | null {
    const { node } = this.listenerPose;
    return (node && isInTree(node) ? node : this.root).get_viewport()?.find_world_3d() ?? null;
  }

  private get wantsLevel(): boolean {
    return this.settings.late === "traced" && this.readsLevel;
  }

  /** The probe needs the level only to tell which walls are invisible. */
  private get readsLevel(): boolean {
    const { late, skip_invisible_walls: skipsWalls } = this.settings;
    const isUsed = late === "traced" || skipsWalls || this.level.invisibleWalls.leftOut.size > 0;
    return isUsed && (this.listenerPose.node !== undefined || this.isQueried);
  }

  private readLevel(hasTime = () => frameBudget.isUnder(LIMITS_MS.reading)): void {
    if (this.readsLevel) this.level.work(this.clock.now().seconds, this.listenerPose.node, hasTime);
  }
}
