// The simulation thread's side: it keeps the sounding sources, and solves those for which something has changed.
import type { SourcePose, SourceTraits } from "./conditions.ts";
import { advanceField, type Field } from "./field.ts";
import type { Kernels } from "./kernels.ts";
import { type Moment, setScene } from "./scene.ts";
import { moveSource, type Source, solveSource } from "./source.ts";
import { distance, length } from "./vector.ts";

/** `Outlet` is where a source's tables go. */
export interface TickRequest<Outlet> {
  moment: Moment;
  /** Counts changes to the conditions and the layout. */
  edition: number;
  field: Field;
  started: { id: number; outlet: Outlet; source: Source }[];
  /** A source that is not named stays as it was. */
  changed: { id: number; pose?: SourcePose; traits?: SourceTraits }[];
  ended: number[];
}

export interface TickReply {
  field: Field;
  /** The sources whose pitch factor is not 1. */
  pitches: { id: number; pitch: number }[];
  solvedCount: number;
}

interface Sounding<Outlet> {
  outlet: Outlet;
  source: Source;
  pose: SourcePose;
}

export class Simulation<Outlet> {
  private readonly sounding = new Map<number, Sounding<Outlet>>();
  private solving?: number;
  private last?: { moment: Moment; edition: number; fieldSerial: number; usedChains: Uint8Array };

  constructor(
    private readonly kernels: Kernels,
    private readonly publish: (outlet: Outlet, table: Float64Array) => void,
  ) {}

  tick(request: TickRequest<Outlet>): TickReply {
    const { kernels, last } = this;
    const { moment, edition, field } = request;
    this.takeNews(request);
    // It threw or never came back. Its last table stands, so that it cannot starve the others.
    if (this.solving !== undefined) this.sounding.delete(this.solving);
    const used = last?.fieldSerial === field.nextSerial ? last.usedChains : new Uint8Array(0);
    const scene = setScene(kernels, moment, (standpoint) => advanceField(kernels, field, standpoint, used));
    const isUnchanged = this.isUnchanged(request) && last?.fieldSerial === scene.field.nextSerial;
    if (isUnchanged && used.length === scene.usedChains.length) scene.usedChains = used;

    const reply: TickReply = { field: scene.field, pitches: [], solvedCount: 0 };
    for (const [id, { outlet, source, pose }] of this.sounding) {
      moveSource(source, pose, moment.clock);
      if (isUnchanged && source.isAtRest) continue;
      this.solving = id;
      const { table, pitch } = solveSource(source, scene);
      this.solving = undefined;
      this.publish(outlet, table);
      if (pitch !== 1) reply.pitches.push({ id, pitch });
      reply.solvedCount++;
    }
    this.last = { moment, edition, fieldSerial: scene.field.nextSerial, usedChains: scene.usedChains };
    return reply;
  }

  private takeNews({ started, changed, ended }: TickRequest<Outlet>): void {
    for (const { id, outlet, source } of started) {
      this.sounding.set(id, { outlet, source, pose: { position: source.track.position, forwards: source.forwards } });
    }
    for (const { id, pose, traits } of changed) {
      const sounding = this.sounding.get(id);
      if (sounding && pose) sounding.pose = pose;
      if (sounding && traits) Object.assign(sounding.source, { traits, isAtRest: false });
    }
    for (const id of ended) this.sounding.delete(id);
  }

  private isUnchanged({ moment: { stage, listener }, edition }: TickRequest<Outlet>): boolean {
    if (this.last?.edition !== edition) return false;
    const before = this.last.moment;
    const isSameStage = before.stage.edition === stage.edition && before.stage.stir === stage.stir;
    return isSameStage && distance(before.listener.position, listener.position) + length(listener.velocity) === 0;
  }
}
