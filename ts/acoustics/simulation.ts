// The simulation thread's side: it keeps the playing sources, and solves those for which something has changed.
import { SourcePoseRow } from "../shared/layouts.ts";
import { Ambiences } from "./ambience/ambiences.ts";
import type { Sky } from "./ambience/sky-fan.ts";
import type { SourcePose, SourceTraits } from "./conditions.ts";
import { type DebugRequest, type DebugResults, Inspector } from "./debug/inspector.ts";
import { Backend, type BackendReport, type DeviceKernels } from "./gpu/backend.ts";
import { type HeardCounts, HeardGeometry } from "./heard-geometry.ts";
import type { Kernels } from "./kernels.ts";
import { distance, length, readVector } from "./math/vector.ts";
import { poseInWorld } from "./motion/vehicle.ts";
import type { ProbeReading } from "./probe/reading.ts";
import { advanceRayCache, type RayCache } from "./ray-cache.ts";
import { holdsUpRound } from "./reverb/route-reverb.ts";
import { type GameState, makeSceneSnapshot, type SceneSnapshot, sceneInWorld } from "./scene-snapshot.ts";
import { detectChanges, hasDoorMoved, type WatchedSource } from "./scheduler/change-detector.ts";
import { demandAfter, FIRST_DEMAND, spareShareOf } from "./scheduler/ray-budget.ts";
import { type Capacity, isTickFull, scheduleSources, scheduleTails } from "./scheduler/source-scheduler.ts";
import { moveSource, restartSource, restSource, type Source, solveSource, solveTail } from "./source.ts";
import { TUNING } from "./tuning.ts";

/** `Sink` is where a source's tables go. */
export interface TickRequest<Sink> {
  gameState: GameState;
  /** Counts changes to the conditions and the layout. */
  revision: number;
  rayCache: RayCache;
  started: { id: number; sink: Sink; source: Source; pose: SourcePose }[];
  /** A source that is not named stays as it was. */
  changed: { id: number; pose?: SourcePose; traits?: SourceTraits; reading?: ProbeReading }[];
  /** Further poses, as rows of `SourcePoseRow`. */
  poses?: Float64Array;
  /** Sounds that have only their tails left. */
  reverberating: number[];
  ended: number[];
  /** While the probe is on, only the main thread can cast rays. */
  skyFan?: Float64Array;
  /** Only while a debug tool is on. */
  debugRequest?: DebugRequest;
}

export interface TickReply {
  rayCache: RayCache;
  heardCounts?: HeardCounts;
  /** The sources whose pitch factor is not 1. */
  pitches: { id: number; pitch: number }[];
  solvedCount: number;
  /** The most ticks that one of those had waited. */
  longestWait: number;
  backend: BackendReport;
  /** While an ambience plays. */
  sky?: Sky;
}

interface PlayingSource<Sink> extends WatchedSource {
  id: number;
  sink: Sink;
  /** The game has told where it is since it was last solved. */
  isReported: boolean;
  /** How often in a row its solve has failed, and the ticks until it is tried again. */
  failures: number;
  suspendedTicks: number;
  pitch: number;
}

/**
 * Each failure in a row makes the wait `backOff` times as long, up to a minute at 20 Hz. Chosen by hand: shorter waits
 * let one source spoil more ticks for the others.
 */
const RETRY = { firstTicks: 2, backOff: 8, mostTicks: 1200 };
/** After a late tick the next ones are expected as late, up to this. Chosen by hand: a longer gap is a pause or a stall. */
const LATEST_TICK_PERIODS = 3;

export class Simulation<Sink> {
  /** By id. QuickJS crowds small whole keys of a Map into a few buckets. */
  private readonly playing: Record<number, PlayingSource<Sink>> = {};
  private readonly backend: Backend;
  private readonly ambiences: Ambiences<Sink>;
  private readonly heardGeometry: HeardGeometry;
  private solving?: number;
  private demand = FIRST_DEMAND;
  private routeRound = 0;
  private inspector?: Inspector;
  private last?: {
    gameState: GameState;
    revision: number;
    rayCacheSerial: number;
    usedChains: Uint8Array;
    solvedCount: number;
  };

  constructor(
    private readonly kernels: Kernels,
    private readonly publish: (sink: Sink, table: Float64Array) => void,
    devices?: DeviceKernels,
  ) {
    this.backend = new Backend(kernels, devices);
    this.heardGeometry = new HeardGeometry(kernels);
    this.ambiences = new Ambiences(kernels, this.backend, publish);
  }

  tick(request: TickRequest<Sink>): TickReply {
    const { kernels, last, backend } = this;
    const { revision, rayCache } = request;
    this.takeChanges(request);
    const gameState = this.withHeardGeometry(request);
    const { conditions, clock } = gameState;
    if (this.solving !== undefined) this.suspend(this.solving);
    const isProbing = conditions.late === "probe";
    if (!isProbing) backend.follow(conditions.backend, gameState.geometry.world);
    const used = last?.rayCacheSerial === rayCache.nextSerial ? last.usedChains : new Uint8Array(0);
    const { demand } = this;
    const scene = makeSceneSnapshot(kernels, gameState, (context) =>
      isProbing ? rayCache : advanceRayCache(kernels, rayCache, context, { usedChains: used, demand, backend }),
    );
    const isUnchanged = this.isUnchanged(gameState, revision) && last?.rayCacheSerial === scene.rayCache.nextSerial;
    if (isUnchanged && used.length === scene.usedChains.length) scene.usedChains = used;
    const sky = this.ambiences.follow(sceneInWorld(scene), request.skyFan);

    this.inspector = request.debugRequest && new Inspector(request.debugRequest, scene);

    const all = Object.values(this.playing);
    const waiting: PlayingSource<Sink>[] = [];
    const tails: PlayingSource<Sink>[] = [];
    const isDoorMoving = !isProbing && all.length > 0 && hasDoorMoved(kernels, last?.gameState, gameState);
    for (const entry of all) {
      const { source } = entry;
      if (isDoorMoving) source.hasDoorMoved = true;
      if (!isUnchanged) source.isAtRest = false;
      if (source.isAtRest) restSource(source, clock);
      if (entry.suspendedTicks-- > 0) continue;
      if (source.isAtRest || (isProbing && !source.reading)) continue;
      entry.waitedTicks++;
      entry.reverbWaitedTicks++;
      (entry.tailSinceSeconds === undefined ? waiting : tails).push(entry);
    }
    scene.spareShare = spareShareOf(waiting.length);
    if (!waiting.some(({ source }) => holdsUpRound(source.route, this.routeRound))) this.routeRound++;
    scene.routeRound = this.routeRound;
    scene.routeSpaces = TUNING.routeSpacesPerTick * conditions.quality.rayShare;
    const isTraced = scene.rayCache !== rayCache;
    const traced = isTraced ? scene.rayCache.batches[0].share * conditions.quality.rayShare : 0;
    const { solvedCount, longestWait } = this.solveSources(waiting, scene, gameState, traced);
    if (!isProbing) this.followTails(tails, scene, gameState);
    let wantedShare = 0;
    for (let index = 0; index < all.length; index++)
      wantedShare = Math.max(wantedShare, all[index].source.late.wantedShare);
    this.demand = demandAfter(demand, { sourceCount: waiting.length, wantedShare }, 1 / conditions.quality.tickHz);
    this.last = {
      gameState,
      revision,
      rayCacheSerial: scene.rayCache.nextSerial,
      usedChains: scene.usedChains,
      solvedCount,
    };
    const pitches = all.filter(({ pitch }) => pitch !== 1).map(({ id, pitch }) => ({ id, pitch }));
    return {
      rayCache: scene.rayCache,
      heardCounts: this.heardGeometry.counts,
      pitches,
      solvedCount,
      longestWait,
      backend: backend.report(),
      sky,
    };
  }

  /** Answers the last tick's debug request. It is separate so that the governor does not count its time. */
  inspect(): DebugResults | undefined {
    return this.inspector?.finish(this.playing, this.ambiences.lastSeed);
  }

  private withHeardGeometry({ gameState, rayCache }: TickRequest<Sink>): GameState {
    // Aboard a vehicle the whole world moves, and the sources' poses are in other coordinates.
    const isTraced = !gameState.vehicle && !this.last?.gameState.vehicle && gameState.conditions.late !== "probe";
    const sources = () => Object.values(this.playing).map(({ pose }) => pose.position);
    const hearers = isTraced ? { listener: gameState.listener.position, sources, rayCache } : undefined;
    return { ...gameState, geometry: this.heardGeometry.follow(gameState.geometry, hearers) };
  }

  /** `tracedShare` is of the `high` tier's batch. */
  private solveSources(
    waiting: PlayingSource<Sink>[],
    scene: SceneSnapshot,
    gameState: GameState,
    tracedShare: number,
  ): Pick<TickReply, "solvedCount" | "longestWait"> {
    const most = scene.conditions.quality.sourcesPerTick;
    const work = {
      solves: 0,
      renewals: 0,
      hidden: 0,
      searches: 0,
      extraBatches: Math.max(tracedShare - scene.spareShare, 0),
    };
    let longestWait = 0;
    if (waiting.length > most && scene.conditions.late !== "probe") detectChanges(waiting, sceneInWorld(scene));
    for (const turn of scheduleSources(waiting, this.capacityOf(scene))) {
      const { entry, renewsReverb } = turn;
      const { source } = entry;
      if (waiting.length > most && source.last && isTickFull(work, scene.conditions.quality)) break;
      this.solving = entry.id;
      this.move(entry, gameState);
      const recorder = this.inspector?.recorderFor(entry.id);
      const { reverb } = source;
      const { table, pitch } = solveSource(source, scene, turn, recorder);
      if (recorder) recorder.table = table;
      this.solving = undefined;
      this.publish(entry.sink, table);
      longestWait = Math.max(longestWait, entry.waitedTicks);
      entry.pitch = pitch;
      entry.failures = entry.waitedTicks = 0;
      entry.mayHaveChanged = false;
      entry.changeNepers = scene.rayCache.changeNepers;
      if (renewsReverb || source.reverb !== reverb) {
        entry.reverbWaitedTicks = 0;
        work.renewals++;
      }
      work.solves++;
      if (entry.isHidden) work.hidden++;
      work.searches = scene.diffractionSearches;
    }
    return { solvedCount: work.solves, longestWait };
  }

  private capacityOf({ conditions: { quality }, clock }: SceneSnapshot): Capacity {
    const { last } = this;
    const usualSeconds = 1 / quality.tickHz;
    const seconds = last ? clock.seconds - last.gameState.clock.seconds : usualSeconds;
    return {
      most: quality.sourcesPerTick,
      lastSolves: last?.solvedCount || quality.sourcesPerTick,
      tickSeconds: Math.min(Math.max(seconds, usualSeconds), LATEST_TICK_PERIODS * usualSeconds),
    };
  }

  private followTails(tails: PlayingSource<Sink>[], scene: SceneSnapshot, gameState: GameState): void {
    for (const entry of scheduleTails(tails, gameState.conditions.quality.sourcesPerTick, gameState.clock.seconds)) {
      this.solving = entry.id;
      this.move(entry, gameState);
      const table = solveTail(entry.source, scene);
      this.solving = undefined;
      if (table) this.publish(entry.sink, table);
      entry.waitedTicks = 0;
    }
  }

  /** For a source whose solve threw or was broken off. Its last table stays in use, and its state is discarded. */
  private suspend(id: number): void {
    this.solving = undefined;
    const entry = this.playing[id];
    if (!entry) return;
    entry.suspendedTicks = Math.min(RETRY.firstTicks * RETRY.backOff ** entry.failures++, RETRY.mostTicks);
    restartSource(entry.source);
  }

  /** A sound that nothing moves, such as one with no node, stays aboard a vehicle, or stays off it. */
  private move(entry: PlayingSource<Sink>, { clock, vehicle }: GameState): void {
    const { source, isReported } = entry;
    const rides = vehicle !== undefined && source.aboard === vehicle.serial;
    if (rides && !isReported)
      entry.pose = poseInWorld(vehicle, { position: source.trajectory.position, forwards: source.forwards });
    entry.isReported = false;
    moveSource(source, entry.pose, { clock, vehicle: rides || isReported ? vehicle : undefined });
  }

  private takeChanges({ started, changed, poses, reverberating, ended, gameState, rayCache }: TickRequest<Sink>): void {
    for (const { id, sink, source, pose } of started) {
      const fresh = {
        isReported: !source.last,
        failures: 0,
        suspendedTicks: 0,
        pitch: 1,
        waitedTicks: 0,
        reverbWaitedTicks: 0,
        mayHaveChanged: false,
        changeNepers: rayCache.changeNepers,
      };
      if (source.traits.bed) this.ambiences.beds.set(id, { sink, copies: source.traits.bed });
      else this.playing[id] = { id, sink, source, pose, ...fresh };
    }
    for (const { id, pose, traits, reading } of changed) {
      const entry = this.playing[id];
      if (!entry) continue;
      entry.pose = pose ?? entry.pose;
      entry.isReported ||= pose !== undefined;
      Object.assign(entry.source, traits && { traits }, reading && { reading }, { isAtRest: false });
    }
    if (poses) this.takePoses(poses);
    for (const id of reverberating) {
      const entry = this.playing[id];
      if (entry) Object.assign(entry, { tailSinceSeconds: gameState.clock.seconds, pitch: 1 });
    }
    for (const id of ended) {
      delete this.playing[id];
      this.ambiences.beds.delete(id);
    }
  }

  private takePoses(rows: Float64Array): void {
    const { id, isPlaced, position, forwards, stride } = SourcePoseRow;
    for (let row = 0; row < rows.length; row += stride) {
      const entry = this.playing[rows[row + id]];
      if (!entry || !rows[row + isPlaced]) continue;
      entry.isReported = true;
      const { x, y, z } = entry.pose.position;
      const hasMoved = rows[row + position] !== x || rows[row + position + 1] !== y || rows[row + position + 2] !== z;
      if (!hasMoved && !entry.source.traits.cone) continue;
      const pose = { position: readVector(rows, row + position), forwards: readVector(rows, row + forwards) };
      if (hasMoved || distance(pose.forwards, entry.pose.forwards) > 0) entry.source.isAtRest = false;
      entry.pose = pose;
    }
  }

  private isUnchanged({ geometry, listener }: GameState, revision: number): boolean {
    if (this.last?.revision !== revision) return false;
    const before = this.last.gameState;
    const isSameGeometry =
      before.geometry.revision === geometry.revision && before.geometry.motionMetres === geometry.motionMetres;
    return isSameGeometry && distance(before.listener.position, listener.position) + length(listener.velocity) === 0;
  }
}
