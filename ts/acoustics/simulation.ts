// The simulation thread's side: it keeps the sounding sources, and solves those for which something has changed.
import { SourcePoseRow } from "../shared/layouts.ts";
import { Weather } from "./ambience/ambiences.ts";
import type { Sky } from "./ambience/sky-fan.ts";
import type { SourcePose, SourceTraits } from "./conditions.ts";
import { type Findings, type Inquiry, Inspector } from "./debug/inspector.ts";
import { Backend, type BackendReport, type DeviceKernels } from "./gpu/backend.ts";
import type { Kernels } from "./kernels.ts";
import { distance, length, readVector } from "./math/vector.ts";
import { poseInWorld } from "./motion/vehicle.ts";
import type { Reading } from "./probe/reading.ts";
import { advanceField, type Field } from "./ray-cache.ts";
import { type Moment, sceneInWorld, setScene } from "./scene-snapshot.ts";
import { chooseTurns, type Waiting } from "./scheduler/source-scheduler.ts";
import { moveSource, restartSource, restSource, type Source, solveSource } from "./source.ts";

/** `Outlet` is where a source's tables go. */
export interface TickRequest<Outlet> {
  moment: Moment;
  /** Counts changes to the conditions and the layout. */
  edition: number;
  field: Field;
  started: { id: number; outlet: Outlet; source: Source; pose: SourcePose }[];
  /** A source that is not named stays as it was. */
  changed: { id: number; pose?: SourcePose; traits?: SourceTraits; reading?: Reading }[];
  /** Further poses, as rows of `SourcePoseRow`. */
  poses?: Float64Array;
  ended: number[];
  /** While the probe is on, only the main thread can cast rays. */
  skyFan?: Float64Array;
  /** Only while an instrument is on. */
  inquiry?: Inquiry;
}

export interface TickReply {
  field: Field;
  /** The sources whose pitch factor is not 1. */
  pitches: { id: number; pitch: number }[];
  solvedCount: number;
  /** The most ticks that one of those had waited. */
  longestWait: number;
  backend: BackendReport;
  /** While an ambience plays. */
  sky?: Sky;
}

interface Sounding<Outlet> extends Waiting {
  id: number;
  outlet: Outlet;
  /** In the world. */
  pose: SourcePose;
  /** The game has told where it is since it was last solved. */
  isReported: boolean;
  /** How often in a row its solve has failed, and the ticks until it is tried again. */
  failures: number;
  benchedTicks: number;
  pitch: number;
}

/** Each failure in a row makes the wait this many times as long, so that one source cannot starve the others. */
const RETRY = { firstTicks: 2, backOff: 8, mostTicks: 1200 };

export class Simulation<Outlet> {
  /** By id. QuickJS crowds small whole keys of a Map into a few buckets. */
  private readonly sounding: Record<number, Sounding<Outlet>> = {};
  private readonly backend: Backend;
  private readonly weather: Weather<Outlet>;
  private solving?: number;
  private inspector?: Inspector;
  private last?: { moment: Moment; edition: number; fieldSerial: number; usedChains: Uint8Array };

  constructor(
    private readonly kernels: Kernels,
    private readonly publish: (outlet: Outlet, table: Float64Array) => void,
    devices?: DeviceKernels,
  ) {
    this.backend = new Backend(kernels, devices);
    this.weather = new Weather(kernels, this.backend, publish);
  }

  tick(request: TickRequest<Outlet>): TickReply {
    const { kernels, last, backend } = this;
    const { moment, edition, field } = request;
    const { conditions, clock } = moment;
    this.takeNews(request);
    if (this.solving !== undefined) this.bench(this.solving);
    const isProbing = conditions.late === "probe";
    if (!isProbing) backend.follow(conditions.backend, moment.stage.world);
    const used = last?.fieldSerial === field.nextSerial ? last.usedChains : new Uint8Array(0);
    const scene = setScene(kernels, moment, (standpoint) =>
      isProbing ? field : advanceField(kernels, field, standpoint, used, backend),
    );
    const isUnchanged = this.isUnchanged(request) && last?.fieldSerial === scene.field.nextSerial;
    if (isUnchanged && used.length === scene.usedChains.length) scene.usedChains = used;
    const sky = this.weather.follow(sceneInWorld(scene), request.skyFan);

    this.inspector = request.inquiry && new Inspector(request.inquiry, scene);

    const all = Object.values(this.sounding);
    const waiting: Sounding<Outlet>[] = [];
    for (const entry of all) {
      const { source } = entry;
      if (!isUnchanged) source.isAtRest = false;
      if (source.isAtRest) restSource(source, clock);
      if (entry.benchedTicks-- > 0) continue;
      if (source.isAtRest || (isProbing && !source.reading)) continue;
      entry.waited++;
      entry.tailWaited++;
      waiting.push(entry);
    }
    const turns = chooseTurns(waiting, conditions.quality.sourcesPerTick);
    let longestWait = 0;
    for (const { entry, renewsTail } of turns) {
      this.solving = entry.id;
      this.move(entry, moment);
      const notes = this.inspector?.notesFor(entry.id);
      const { table, pitch } = solveSource(entry.source, scene, renewsTail, notes);
      if (notes) notes.table = table;
      this.solving = undefined;
      this.publish(entry.outlet, table);
      longestWait = Math.max(longestWait, entry.waited);
      Object.assign(entry, { pitch, failures: 0, waited: 0, tailWaited: renewsTail ? 0 : entry.tailWaited });
    }
    this.last = {
      moment,
      edition,
      fieldSerial: scene.field.nextSerial,
      usedChains: scene.usedChains,
    };
    const pitches = all.filter(({ pitch }) => pitch !== 1).map(({ id, pitch }) => ({ id, pitch }));
    return { field: scene.field, pitches, solvedCount: turns.length, longestWait, backend: backend.report(), sky };
  }

  /** Answers the last tick's inquiry. It stands apart so that the governor is not charged for it. */
  inspect(): Findings | undefined {
    return this.inspector?.finish(this.sounding, this.weather.lastSeed);
  }

  /** Its solve threw or never came back. Its last table stands meanwhile, and what it had gathered is not trusted. */
  private bench(id: number): void {
    this.solving = undefined;
    const entry = this.sounding[id];
    if (!entry) return;
    entry.benchedTicks = Math.min(RETRY.firstTicks * RETRY.backOff ** entry.failures++, RETRY.mostTicks);
    restartSource(entry.source);
  }

  /** A sound that nothing moves, such as one with no node, stays aboard a vehicle, or stays off it. */
  private move(entry: Sounding<Outlet>, { clock, vehicle }: Moment): void {
    const { source, isReported } = entry;
    const rides = vehicle !== undefined && source.aboard === vehicle.serial;
    if (rides && !isReported)
      entry.pose = poseInWorld(vehicle, { position: source.track.position, forwards: source.forwards });
    entry.isReported = false;
    moveSource(source, entry.pose, { clock, vehicle: rides || isReported ? vehicle : undefined });
  }

  private takeNews({ started, changed, poses, ended }: TickRequest<Outlet>): void {
    for (const { id, outlet, source, pose } of started) {
      const fresh = { isReported: !source.last, failures: 0, benchedTicks: 0, pitch: 1, waited: 0, tailWaited: 0 };
      if (source.traits.bed) this.weather.beds.set(id, { outlet, copies: source.traits.bed });
      else this.sounding[id] = { id, outlet, source, pose, ...fresh };
    }
    for (const { id, pose, traits, reading } of changed) {
      const entry = this.sounding[id];
      if (!entry) continue;
      entry.pose = pose ?? entry.pose;
      entry.isReported ||= pose !== undefined;
      Object.assign(entry.source, traits && { traits }, reading && { reading }, { isAtRest: false });
    }
    if (poses) this.takePoses(poses);
    for (const id of ended) {
      delete this.sounding[id];
      this.weather.beds.delete(id);
    }
  }

  private takePoses(rows: Float64Array): void {
    const { id, isPlaced, position, forwards, stride } = SourcePoseRow;
    for (let row = 0; row < rows.length; row += stride) {
      const entry = this.sounding[rows[row + id]];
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

  private isUnchanged({ moment: { stage, listener }, edition }: TickRequest<Outlet>): boolean {
    if (this.last?.edition !== edition) return false;
    const before = this.last.moment;
    const isSameStage = before.stage.edition === stage.edition && before.stage.stir === stage.stir;
    return isSameStage && distance(before.listener.position, listener.position) + length(listener.velocity) === 0;
  }
}
