// What the simulation is shown of the game: the level's copy, or the physics while the probe is on.
import { airAbsorption } from "../../acoustics/direct/air-absorption.ts";
import { type Observation, SimulationFrontEnd } from "../../acoustics/front-end.ts";
import type { RayCaster } from "../../acoustics/kernels.ts";
import type { Node } from "../../bindings/generated/godot.ts";
import { type NativeVoice, native } from "../../bindings/native.ts";
import { Workshop } from "../../bindings/thread-pool.ts";
import type { Settings } from "../../shared/settings-table.ts";
import type { Ears } from "../listener/listener-pose.ts";
import { AuthoredRooms } from "../scene/authored-rooms.ts";
import { Level } from "../scene/level.ts";
import { Arrival } from "../scene/level-loading.ts";
import { Physics } from "../scene/probe/probe-physics.ts";
import { Chore } from "./deferred-work.ts";
import { budget, CHORES, LIMITS_MS } from "./frame-budget.ts";
import type { FrameClock } from "./frame-clock.ts";
import { backendWishOf, Levers } from "./quality-settings.ts";

/** Some bodies join the physics a frame late. A level of visual meshes never does, and is waited for longer. */
const UNSEEN_FRAMES = { colliders: 2, visualMeshes: 15 };
/** What has been read of an arriving level starts to be built this often. */
const FRAMES_PER_BUILD = 4;
/** After this, the probe answers. */
const MOST_AWAITED_MS = 100;

export class Acoustics {
  readonly frontEnd = new SimulationFrontEnd<NativeVoice>(native);
  readonly level: Level;
  readonly rooms = new AuthoredRooms();
  readonly physics: Physics;
  readonly levers = new Levers();
  /** With nobody to hear and nobody asking, as on a server, the level is left alone. */
  isQueried = false;
  private readonly arrival: Arrival;
  private readonly probing = new Chore(budget, CHORES.standInProbe);
  private readonly building = new Chore(budget, CHORES.build);
  private unbuiltFrames = 0;
  private layoutText = "";
  private hasAwaitedLevel = false;

  constructor(
    root: Node,
    private settings: Settings,
    private readonly ears: Ears,
    private readonly clock: FrameClock,
  ) {
    this.level = new Level(settings, new Workshop(budget.isLockstep));
    this.physics = new Physics(root, () => this.level.materials);
    this.arrival = new Arrival(this.level);
  }

  /** By the setting, or for as long as a level is being read. */
  get isProbing(): boolean {
    return (
      this.settings.late === "probe" ||
      (!budget.isLockstep && this.ears.node !== undefined && this.arrival.isUnderWay())
    );
  }

  get isReady(): boolean {
    return this.settings.late === "probe" || this.level.isReady;
  }

  /** While this holds, neither engine knows the walls. */
  get awaitsLevel(): boolean {
    const frames = this.settings.visual_meshes ? UNSEEN_FRAMES.visualMeshes : UNSEEN_FRAMES.colliders;
    return !budget.isLockstep && this.settings.late === "traced" && this.arrival.isUnderWay(frames);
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
      airPerMetre: airAbsorption(settings.temperature_c, settings.humidity_percent),
      speedOfSound: settings.speed_of_sound,
      travelTime: settings.travel_time,
      diffraction: settings.diffraction && !isProbing,
      early: settings.early,
      late: isProbing ? "probe" : "traced",
      probeRays: settings.probe_rays,
      probeBounces: settings.probe_bounces,
      quality: this.levers.qualityOf(settings),
      backend: backendWishOf(settings),
    });
  }

  lookForEdits(frameSeconds: number): void {
    if (this.wantsLevel) this.level.lookForEdits(frameSeconds);
  }

  /** Once a frame, or in the physics step where the physics answers only there. */
  probe(isTickDue = false): void {
    if (!this.ears.node || !this.isProbing || !this.physics.canBeAsked || this.awaitsLevel) return;
    const isInTime = budget.timer(LIMITS_MS.probing);
    // As a stand-in it shares its frames with the reading of the level, and with the sounds that came with that.
    const isStandIn = this.settings.late !== "probe";
    const hasTime = () => isInTime() && (!isStandIn || budget.isUnder(LIMITS_MS.arriving));
    this.frontEnd.probe(this.observe(false), hasTime, !isStandIn || this.probing.mayRun(isTickDue));
  }

  endFrame(): void {
    const { isProbing } = this;
    const isArriving = this.wantsLevel && isProbing;
    if (isProbing) this.physics.prepare(this.ears.node);
    if (isArriving && ++this.unbuiltFrames >= FRAMES_PER_BUILD && this.building.mayRun()) {
      this.unbuiltFrames = 0;
      this.level.stage(this.ears, this.clock.now().seconds);
    }
    // However much of the frame the probe has taken, the level must get on.
    const { usual, late } = LIMITS_MS.leastReading;
    const isOwedTime = budget.timer(isArriving ? (budget.isUnder(LIMITS_MS.arriving) ? usual : late) : 0);
    this.readLevel(() => budget.isUnder(LIMITS_MS.reading) || isOwedTime());
    this.arrival.endFrame();
    this.hasAwaitedLevel &&= !this.level.isReady;
  }

  observe(mayRead = true): Observation {
    const { settings, ears, level } = this;
    const layout = settings.early === "ism" ? this.rooms.read(settings) : undefined;
    const layoutText = layout ? JSON.stringify(layout) : "";
    if (layoutText !== this.layoutText) this.frontEnd.setRoomLayout(layout);
    this.layoutText = layoutText;
    const clock = this.clock.now();
    if (mayRead && budget.isUnder(LIMITS_MS.reading)) this.readLevel();
    // A small level is in the world as soon as that is asked for.
    const traced = !this.isProbing || (this.wantsLevel && level.isRead) ? level.stage(ears, clock.seconds) : undefined;
    const { isProbing } = this;
    if (isProbing !== (this.frontEnd.conditions.late === "probe")) this.setConditions();
    const { position: listener, tracksDoppler } = ears;
    if (traced && !isProbing) return { clock, geometry: traced, listener, tracksDoppler };
    const geometry = level.stageOfGrids(ears.node, clock.seconds);
    return {
      clock,
      geometry,
      listener,
      tracksDoppler,
      rayCaster: this.physics.space(ears.node, geometry.world, settings, clock.seconds),
    };
  }

  /** For a game's question about a path. The first that meets an arriving level waits a while for it to be built. */
  prepareToAnswer(): void {
    this.isQueried = true;
    if (this.hasAwaitedLevel || this.level.isReady || !this.wantsLevel) return;
    const hasTime = budget.timer(MOST_AWAITED_MS);
    for (this.observe(); !budget.isLockstep && this.arrival.isUnderWay() && hasTime(); this.observe())
      this.hasAwaitedLevel = true;
  }

  /** What rays can be cast in. Undefined where the probe is on and the physics cannot be asked now. */
  space(): RayCaster | undefined {
    const { rayCaster, geometry } = this.observe(budget.isLockstep);
    return this.isProbing ? rayCaster : native.spaceOfWorld(geometry.world);
  }

  private get wantsLevel(): boolean {
    return this.settings.late === "traced" && (this.ears.node !== undefined || this.isQueried);
  }

  private readLevel(hasTime = () => budget.isUnder(LIMITS_MS.reading)): void {
    if (this.wantsLevel) this.level.work(this.clock.now().seconds, this.ears.node, hasTime);
  }
}
