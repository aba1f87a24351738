// The main thread's side of the simulation: it starts sounds without waiting, and gathers what the next tick must know.
import { SourcePoseRow } from "../shared/layouts.ts";
import { type Conditions, DEFAULT_CONDITIONS, type SourcePose, type SourceTraits } from "./conditions.ts";
import { type HeardCounts, withHeardCounts } from "./heard-geometry.ts";
import type { Kernels, RayCaster } from "./kernels.ts";
import { FARTHEST_METRES, isUsablePoint, ListenerFollower, type ListenerObservation, listenerOn } from "./listener.ts";
import { isFiniteVector, readVector } from "./math/vector.ts";
import { type Clock, startTrajectory } from "./motion/trajectory.ts";
import type { ProbeContext, ProbedSource } from "./probe/prober.ts";
import { RayScheduler } from "./probe/ray-scheduler.ts";
import type { ProbeReading } from "./probe/reading.ts";
import type { Room } from "./probe/room.ts";
import {
  emptyRayCache,
  firstWorth,
  isUsable,
  type RayCache,
  type TraceContext,
  thinRayCache,
  usableRayCache,
} from "./ray-cache.ts";
import type { RoomLayout } from "./reflections/room-layout.ts";
import { type GameState, makeSceneSnapshot, type SceneSnapshot } from "./scene-snapshot.ts";
import type { TickReply, TickRequest } from "./simulation.ts";
import { newSource, type Solution, type Source, solveSource } from "./source.ts";

export interface Observation extends ListenerObservation {
  /** What the probe casts its rays in, while it is on. */
  rayCaster?: RayCaster;
}

/** How much of the frame the start of a sound may take. With none given, it takes what it needs. */
export interface TimeBudget {
  /** Asked before each further piece of tracing. */
  hasTime(): boolean;
  /**
   * Solves no reflections, tries few edges, and takes the reverb from one batch of rays. The rest comes with the next
   * tick.
   */
  isMinimal: boolean;
}

export class SimulationFrontEnd<Sink> {
  readonly rayScheduler: RayScheduler;
  conditions = DEFAULT_CONDITIONS;
  private roomLayout?: RoomLayout;
  private revision = 0;
  private delayRevision = 0;
  private rayCache: RayCache;
  private postedRayCache?: RayCache;
  private thinRayCache: RayCache;
  private heardCounts?: HeardCounts;
  private readonly listener: ListenerFollower;
  private nextId = 1;
  private changes: Pick<TickRequest<Sink>, "started" | "changed" | "reverberating" | "ended" | "poses"> = {
    started: [],
    changed: [],
    reverberating: [],
    ended: [],
  };

  constructor(private readonly kernels: Kernels) {
    this.rayCache = emptyRayCache(kernels);
    this.thinRayCache = this.rayCache;
    this.rayScheduler = new RayScheduler(kernels);
    this.listener = new ListenerFollower(kernels);
  }

  get tracedBatches(): number {
    return this.rayCache.nextSerial - 1;
  }

  setConditions(conditions: Conditions): void {
    const { speedOfSound, travelTime } = this.conditions;
    if (conditions.speedOfSound !== speedOfSound || conditions.travelTime !== travelTime) this.delayRevision++;
    if (conditions.late !== this.conditions.late) this.rayScheduler.invalidate();
    this.conditions = conditions;
    this.revision++;
  }

  setRoomLayout(roomLayout: RoomLayout | undefined): void {
    this.roomLayout = roomLayout;
    this.revision++;
  }

  /** The listener's next position counts as a teleport, however near it is. */
  cutListener(): void {
    this.listener.cut();
  }

  /** Solves a new sound's first table, and has `open` start it. Returns its id. */
  start(
    observation: Observation,
    traits: SourceTraits,
    pose: SourcePose,
    open: (first: Solution) => Sink,
    timeBudget?: TimeBudget,
  ): number {
    const scene = this.sceneAtListener(observation, timeBudget);
    const source = newSource(traits, pose, scene);
    const probedSource = { position: pose.position, traits };
    source.reading = this.readingOf(probedSource, observation, !timeBudget?.isMinimal);
    return this.register(open(solveSource(source, scene)), source, pose, probedSource);
  }

  /** A table from the probe although it is off, for a sound that no tick knows of. The observation has a ray caster. */
  solveByProbe(observation: Observation, traits: SourceTraits, pose: SourcePose, timeBudget?: TimeBudget): Solution {
    const scene = this.sceneElsewhere(observation);
    scene.conditions = { ...this.conditions, late: "probe" };
    const source = newSource(traits, pose, scene);
    this.listenerRoom(observation);
    source.reading = this.readingOf({ position: pose.position, traits }, observation, !timeBudget?.isMinimal);
    return solveSource(source, scene);
  }

  /** For a sound that can do without a table until the next tick. */
  join(clock: Clock, traits: SourceTraits, pose: SourcePose, sink: Sink): number {
    return this.register(sink, newSource(traits, pose, { clock }), pose, { position: pose.position, traits });
  }

  /** Undefined while the probe is off. */
  readingOf(probedSource: ProbedSource, observation: Observation, castsProbe: boolean): ProbeReading | undefined {
    const context = this.probeContextOf(observation);
    if (context && !this.rayScheduler.prober.knowsRoomAt(context.listener))
      this.rayScheduler.prober.followListener(context);
    return context && this.rayScheduler.prober.read(probedSource, context, castsProbe);
  }

  /** The probe's smoothed estimate of the room round the listener. */
  listenerRoom(observation: Observation): Room {
    const context = this.probeContextOf(observation);
    if (context) this.rayScheduler.prober.followListener(context);
    return this.rayScheduler.prober.room;
  }

  /** Call it each frame while the probe is on. */
  probe(observation: Observation, hasTime: () => boolean, mayProbe = true): void {
    const context = this.probeContextOf(observation);
    if (context) this.changes.changed.push(...this.rayScheduler.work(context, hasTime, mayProbe));
  }

  /** The scene as it is now, between two ticks. */
  sceneAtListener(observation: Observation, timeBudget?: TimeBudget): SceneSnapshot {
    const gameState = this.gameStateAtListener(observation, false);
    gameState.geometry = withHeardCounts(gameState.geometry, this.heardCounts);
    if (this.conditions.late === "probe") return makeSceneSnapshot(this.kernels, gameState, () => this.rayCache);
    if (!timeBudget?.isMinimal)
      return makeSceneSnapshot(this.kernels, gameState, (context) => this.rayCacheAt(context, timeBudget));
    gameState.conditions = { ...this.conditions, early: "off", usesQuickDiffraction: true };
    // The gain depends on the reverb, so even this start needs some rays. The sounds after it use the same ones.
    return makeSceneSnapshot(this.kernels, gameState, (context) => {
      const rayCache = this.rayCacheAt(context, { isMinimal: true, hasTime: () => false });
      return { ...rayCache, batches: firstWorth(rayCache.batches, 1) };
    });
  }

  /** The scene for a listener who stands still at `observation.listener`. Its ray cache is empty. */
  sceneElsewhere(observation: Observation): SceneSnapshot {
    const { kernels } = this;
    const listener = listenerOn(startTrajectory(observation.listener, observation.clock), observation);
    const gameState = this.gameStateOf(observation.clock, { geometry: observation.geometry, listener });
    gameState.conditions = { ...this.conditions, travelTime: true };
    return makeSceneSnapshot(kernels, gameState, () => emptyRayCache(kernels));
  }

  move(id: number, pose: SourcePose): void {
    if (!isUsablePoint(pose.position) || !isFiniteVector(pose.forwards)) return;
    this.changes.changed.push({ id, pose });
    const probedSource = this.rayScheduler.sources.get(id);
    if (probedSource) probedSource.position = pose.position;
  }

  /** Moves many at once, given as rows of `SourcePoseRow`. Returns the ids of those whose poses are not usable. */
  moveAll(rows: Float64Array): number[] {
    const { id, isPlaced, position, forwards, stride } = SourcePoseRow;
    const isProbing = this.conditions.late === "probe";
    const unusable: number[] = [];
    for (let row = 0; row < rows.length; row += stride) {
      const at = row + position;
      const squared = rows[at] ** 2 + rows[at + 1] ** 2 + rows[at + 2] ** 2 + rows[row + forwards];
      if (rows[row + isPlaced] && !(squared < FARTHEST_METRES ** 2 / 3)) {
        rows[row + isPlaced] = 0;
        unusable.push(rows[row + id]);
      }
      const probedSource =
        isProbing && rows[row + isPlaced] ? this.rayScheduler.sources.get(rows[row + id]) : undefined;
      if (probedSource) probedSource.position = readVector(rows, at);
    }
    this.changes.poses = rows;
    return unusable;
  }

  setTraits(id: number, traits: SourceTraits): void {
    this.changes.changed.push({ id, traits });
    const probedSource = this.rayScheduler.sources.get(id);
    if (probedSource) probedSource.traits = traits;
  }

  /** Its sound has only its tail left, which goes on following the level and the listener until `end`. */
  keepTail(id: number): void {
    this.rayScheduler.sources.delete(id);
    this.changes.reverberating.push(id);
  }

  end(id: number): void {
    this.rayScheduler.sources.delete(id);
    // While no tick runs, changes must not pile up.
    if (this.changes.reverberating.includes(id))
      this.changes.reverberating = this.changes.reverberating.filter((other) => other !== id);
    const index = this.changes.started.findIndex((started) => started.id === id);
    if (index < 0) this.changes.ended.push(id);
    else this.changes.started.splice(index, 1);
  }

  nextTick(observation: Observation): TickRequest<Sink> {
    const request = {
      gameState: this.gameStateAtListener(observation, true),
      revision: this.revision,
      rayCache: this.rayCache,
      skyFan: this.rayScheduler.takeSkyFan(),
      ...this.changes,
    };
    this.changes = { started: [], changed: [], reverberating: [], ended: [] };
    this.postedRayCache = this.rayCache;
    return request;
  }

  takeReply(reply: TickReply): void {
    this.heardCounts = reply.heardCounts;
    // A cache that this thread has traced in the meantime is newer than the reply's.
    if (this.rayCache === this.postedRayCache) this.rayCache = reply.rayCache;
  }

  private register(sink: Sink, source: Source, pose: SourcePose, probedSource: ProbedSource): number {
    this.changes.started.push({ id: this.nextId, sink, source, pose });
    this.rayScheduler.sources.set(this.nextId, probedSource);
    return this.nextId++;
  }

  private probeContextOf({ rayCaster, listener, clock }: Observation): ProbeContext | undefined {
    if (!rayCaster || !isUsablePoint(listener)) return undefined;
    return {
      rayCaster,
      conditions: this.conditions,
      listener: this.rayScheduler.prober.positionInAir(rayCaster, listener),
      seconds: clock.seconds,
    };
  }

  private rayCacheAt(context: TraceContext, timeBudget: TimeBudget | undefined): RayCache {
    if (!timeBudget) this.rayCache = usableRayCache(this.kernels, this.rayCache, context);
    if (!timeBudget || isUsable(this.rayCache, context)) return this.rayCache;
    if (!isUsable(this.thinRayCache, context))
      this.thinRayCache = thinRayCache(this.kernels, this.rayCache.chains, context, timeBudget.hasTime);
    return this.thinRayCache;
  }

  private gameStateAtListener(observation: Observation, isTick: boolean): GameState {
    const { teleports } = this.listener;
    const followed = this.listener.follow(observation, isTick);
    if (this.listener.teleports !== teleports) this.rayScheduler.invalidate();
    return this.gameStateOf(observation.clock, followed);
  }

  private gameStateOf(clock: Clock, followed: Pick<GameState, "geometry" | "listener" | "vehicle">): GameState {
    const { conditions, roomLayout, delayRevision } = this;
    return { ...followed, clock, conditions, roomLayout, delayRevision };
  }
}
