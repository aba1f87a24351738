// The main thread's side: it starts sounds without waiting, and gathers what the next tick must know.
import { type Conditions, DEFAULT_CONDITIONS, type SourcePose, type SourceTraits } from "./conditions.ts";
import { emptyField, type Field, usableField } from "./field.ts";
import type { Stage } from "./geometry.ts";
import type { Layout } from "./image-sources.ts";
import type { Kernels } from "./kernels.ts";
import { type Moment, setScene } from "./scene.ts";
import type { TickReply, TickRequest } from "./simulation.ts";
import { newSource, type Solution, solveSource } from "./source.ts";
import { advanceTrack, type Clock, positionAt, startTrack, type Track } from "./track.ts";
import { isFiniteVector, type Vector, ZERO } from "./vector.ts";

/** The game at the moment of a call. */
export interface Observation {
  clock: Clock;
  stage: Stage;
  listener: Vector;
}

/** Beyond this, nothing is heard and sums lose their precision. */
const FARTHEST_METRES = 1e8;

export function isUsablePoint(point: Vector): boolean {
  return Math.abs(point.x) + Math.abs(point.y) + Math.abs(point.z) < FARTHEST_METRES;
}

export class Director<Outlet> {
  private conditions = DEFAULT_CONDITIONS;
  private layout?: Layout;
  private edition = 0;
  private delayEdition = 0;
  private field: Field;
  private postedField?: Field;
  private listener?: Track;
  private isCut = false;
  private nextId = 1;
  private news: Pick<TickRequest<Outlet>, "started" | "changed" | "ended"> = { started: [], changed: [], ended: [] };

  constructor(private readonly kernels: Kernels) {
    this.field = emptyField(kernels);
  }

  get tracedBatches(): number {
    return this.field.nextSerial - 1;
  }

  setConditions(conditions: Conditions): void {
    const { speedOfSound, travelTime } = this.conditions;
    if (conditions.speedOfSound !== speedOfSound || conditions.travelTime !== travelTime) this.delayEdition++;
    this.conditions = conditions;
    this.edition++;
  }

  setLayout(layout: Layout | undefined): void {
    this.layout = layout;
    this.edition++;
  }

  /** The next place of the listener is a cut, however near it is. */
  cutListener(): void {
    this.isCut = true;
  }

  /** Solves a new sound's first table, and has `open` start it. */
  start(
    seen: Observation,
    traits: SourceTraits,
    pose: SourcePose,
    open: (first: Solution) => Outlet,
  ): { id: number; outlet: Outlet } {
    const { kernels } = this;
    // A copy takes the step: short steps between ticks would make the listener's speed noisy.
    const listener = this.follow(
      this.listener && { ...this.listener, past: this.listener.past.slice(), jitter: [...this.listener.jitter] },
      seen,
    );
    if (listener.jumps !== this.listener?.jumps) this.listener = listener;
    const scene = setScene(kernels, this.momentOf(seen, listener), (standpoint) =>
      usableField(kernels, this.field, standpoint),
    );
    this.field = scene.field;
    const source = newSource(traits, pose, seen.clock);
    const outlet = open(solveSource(source, scene));
    this.news.started.push({ id: this.nextId, outlet, source });
    return { id: this.nextId++, outlet };
  }

  move(id: number, pose: SourcePose): void {
    if (isUsablePoint(pose.position) && isFiniteVector(pose.forwards)) this.news.changed.push({ id, pose });
  }

  retune(id: number, traits: SourceTraits): void {
    this.news.changed.push({ id, traits });
  }

  end(id: number): void {
    this.news.ended.push(id);
  }

  nextTick(seen: Observation): TickRequest<Outlet> {
    this.listener = this.follow(this.listener, seen);
    const request = {
      moment: this.momentOf(seen, this.listener),
      edition: this.edition,
      field: this.field,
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

  /** A listener at no usable place is heard from where it last was. */
  private follow(track: Track | undefined, { listener, clock }: Observation): Track {
    const position = isUsablePoint(listener) ? listener : (track?.position ?? ZERO);
    if (!track || this.isCut) {
      this.isCut = false;
      return { ...startTrack(position, clock), state: "still", jumps: track ? track.jumps + 1 : 0 };
    }
    advanceTrack(track, position, clock, 0);
    return track;
  }

  private momentOf({ clock, stage }: Observation, track: Track): Moment {
    const listener = { position: positionAt(track, clock.seconds), velocity: track.velocity, jumps: track.jumps };
    return {
      clock,
      stage,
      listener,
      conditions: this.conditions,
      layout: this.layout,
      delayEdition: this.delayEdition,
    };
  }
}
