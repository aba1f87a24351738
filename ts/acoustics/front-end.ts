// The main thread's side: it starts sounds without waiting, and gathers what the next tick must know.
import { SourcePoseRow } from "../shared/layouts.ts";
import { type Conditions, DEFAULT_CONDITIONS, type SourcePose, type SourceTraits } from "./conditions.ts";
import type { Kernels, Space } from "./kernels.ts";
import { FARTHEST_METRES, isUsablePoint, ListenerFollower, listenerOn, type Sighting } from "./listener.ts";
import { isFiniteVector, readVector } from "./math/vector.ts";
import { type Clock, startTrack } from "./motion/trajectory.ts";
import type { Outlook, Subject } from "./probe/prober.ts";
import { Rota } from "./probe/ray-scheduler.ts";
import type { Reading } from "./probe/reading.ts";
import type { Room } from "./probe/room.ts";
import { emptyField, type Field, isUsable, type Standpoint, thinField, usableField } from "./ray-cache.ts";
import type { Layout } from "./reflections/room-layout.ts";
import { type Moment, type Scene, setScene } from "./scene-snapshot.ts";
import type { TickReply, TickRequest } from "./simulation.ts";
import { newSource, type Solution, type Source, solveSource } from "./source.ts";

export interface Observation extends Sighting {
  /** What the probe casts its rays in, while it is on. */
  space?: Space;
}

/** How much of its frame a sound may take. With none given, it takes what it needs. */
export interface Haste {
  /** Asked before each further piece of tracing. */
  hasTime(): boolean;
  /** No echo is solved, few edges are tried, and one kept batch gives the tail. The rest comes with the next tick. */
  isBare: boolean;
}

export class Director<Outlet> {
  readonly rota: Rota;
  conditions = DEFAULT_CONDITIONS;
  private layout?: Layout;
  private edition = 0;
  private delayEdition = 0;
  private field: Field;
  private postedField?: Field;
  private thin: Field;
  private readonly listener: ListenerFollower;
  private nextId = 1;
  private news: Pick<TickRequest<Outlet>, "started" | "changed" | "ended" | "poses"> = {
    started: [],
    changed: [],
    ended: [],
  };

  constructor(private readonly kernels: Kernels) {
    this.field = emptyField(kernels);
    this.thin = this.field;
    this.rota = new Rota(kernels);
    this.listener = new ListenerFollower(kernels);
  }

  get tracedBatches(): number {
    return this.field.nextSerial - 1;
  }

  setConditions(conditions: Conditions): void {
    const { speedOfSound, travelTime } = this.conditions;
    if (conditions.speedOfSound !== speedOfSound || conditions.travelTime !== travelTime) this.delayEdition++;
    if (conditions.late !== this.conditions.late) this.rota.doubt();
    this.conditions = conditions;
    this.edition++;
  }

  setLayout(layout: Layout | undefined): void {
    this.layout = layout;
    this.edition++;
  }

  /** The next place of the listener is a cut, however near it is. */
  cutListener(): void {
    this.listener.cut();
  }

  /** Solves a new sound's first table, and has `open` start it. Returns its id. */
  start(
    seen: Observation,
    traits: SourceTraits,
    pose: SourcePose,
    open: (first: Solution) => Outlet,
    haste?: Haste,
  ): number {
    const scene = this.sceneAtListener(seen, haste);
    const source = newSource(traits, pose, scene);
    const subject = { position: pose.position, traits };
    source.reading = this.readingOf(subject, seen, !haste?.isBare);
    return this.enrol(open(solveSource(source, scene)), source, pose, subject);
  }

  /** For a sound that can do without a table until the next tick. */
  join(clock: Clock, traits: SourceTraits, pose: SourcePose, outlet: Outlet): number {
    return this.enrol(outlet, newSource(traits, pose, { clock }), pose, { position: pose.position, traits });
  }

  /** Undefined while the probe is off. */
  readingOf(subject: Subject, seen: Observation, probes: boolean): Reading | undefined {
    const outlook = this.outlookOf(seen);
    if (outlook && !this.rota.prober.knowsRoomAt(outlook.listener)) this.rota.prober.followListener(outlook);
    return outlook && this.rota.prober.read(subject, outlook, probes);
  }

  /** The probe's estimate, eased. */
  listenerRoom(seen: Observation): Room {
    const outlook = this.outlookOf(seen);
    if (outlook) this.rota.prober.followListener(outlook);
    return this.rota.prober.room;
  }

  /** Call it each frame while the probe is on. */
  probe(seen: Observation, hasTime: () => boolean, mayProbe = true): void {
    const outlook = this.outlookOf(seen);
    if (outlook) this.news.changed.push(...this.rota.work(outlook, hasTime, mayProbe));
  }

  /** The scene as it is now, between two ticks. */
  sceneAtListener(seen: Observation, haste?: Haste): Scene {
    const moment = this.momentAtListener(seen, false);
    if (this.conditions.late === "probe") return setScene(this.kernels, moment, () => this.field);
    if (haste?.isBare) {
      moment.conditions = { ...this.conditions, early: "off", hurriesBends: true };
      return setScene(this.kernels, moment, (standpoint) => {
        const kept = [this.field, this.thin].find((field) => isUsable(field, standpoint));
        return kept ? { ...kept, batches: kept.batches.slice(0, 1) } : emptyField(this.kernels);
      });
    }
    return setScene(this.kernels, moment, (standpoint) => this.fieldAt(standpoint, haste));
  }

  /** The scene as one would hear it who stood still at `seen.listener`. It has no rays. */
  sceneElsewhere(seen: Observation): Scene {
    const { kernels } = this;
    const listener = listenerOn(startTrack(seen.listener, seen.clock), seen);
    const moment = this.momentOf(seen.clock, { stage: seen.stage, listener });
    moment.conditions = { ...this.conditions, travelTime: true };
    return setScene(kernels, moment, () => emptyField(kernels));
  }

  move(id: number, pose: SourcePose): void {
    if (!isUsablePoint(pose.position) || !isFiniteVector(pose.forwards)) return;
    this.news.changed.push({ id, pose });
    const subject = this.rota.subjects.get(id);
    if (subject) subject.position = pose.position;
  }

  /** The same for many at once, as rows of `SourcePoseRow`. Returns the ids of those whose poses are of no use. */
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
      const subject = isProbing && rows[row + isPlaced] ? this.rota.subjects.get(rows[row + id]) : undefined;
      if (subject) subject.position = readVector(rows, at);
    }
    this.news.poses = rows;
    return unusable;
  }

  retune(id: number, traits: SourceTraits): void {
    this.news.changed.push({ id, traits });
    const subject = this.rota.subjects.get(id);
    if (subject) subject.traits = traits;
  }

  end(id: number): void {
    this.rota.subjects.delete(id);
    // While no tick runs, news must not pile up.
    const index = this.news.started.findIndex((started) => started.id === id);
    if (index < 0) this.news.ended.push(id);
    else this.news.started.splice(index, 1);
  }

  nextTick(seen: Observation): TickRequest<Outlet> {
    const request = {
      moment: this.momentAtListener(seen, true),
      edition: this.edition,
      field: this.field,
      skyFan: this.rota.takeSkyFan(),
      ...this.news,
    };
    this.news = { started: [], changed: [], ended: [] };
    this.postedField = this.field;
    return request;
  }

  takeReply(reply: TickReply): void {
    // A field traced here in the meantime is the newer.
    if (this.field === this.postedField) this.field = reply.field;
  }

  private enrol(outlet: Outlet, source: Source, pose: SourcePose, subject: Subject): number {
    this.news.started.push({ id: this.nextId, outlet, source, pose });
    this.rota.subjects.set(this.nextId, subject);
    return this.nextId++;
  }

  private outlookOf({ space, listener, clock }: Observation): Outlook | undefined {
    if (!space || !isUsablePoint(listener)) return undefined;
    return {
      space,
      conditions: this.conditions,
      listener: this.rota.prober.standing(space, listener),
      seconds: clock.seconds,
    };
  }

  private fieldAt(standpoint: Standpoint, haste: Haste | undefined): Field {
    if (!haste) this.field = usableField(this.kernels, this.field, standpoint);
    if (!haste || isUsable(this.field, standpoint)) return this.field;
    if (!isUsable(this.thin, standpoint))
      this.thin = thinField(this.kernels, this.field.chains, standpoint, haste.hasTime);
    return this.thin;
  }

  private momentAtListener(seen: Observation, isTick: boolean): Moment {
    const { jumps } = this.listener;
    const followed = this.listener.follow(seen, isTick);
    if (this.listener.jumps !== jumps) this.rota.doubt();
    return this.momentOf(seen.clock, followed);
  }

  private momentOf(clock: Clock, followed: Pick<Moment, "stage" | "listener" | "vehicle">): Moment {
    const { conditions, layout, delayEdition } = this;
    return { ...followed, clock, conditions, layout, delayEdition };
  }
}
