// The simulation thread's side: it keeps the sounding sources, and solves those for which something has changed.
import type { SourcePose, SourceTraits } from "./conditions.ts";
import { advanceField, type Field } from "./field.ts";
import type { Kernels } from "./kernels.ts";
import type { Reading } from "./probe/reading.ts";
import { type Moment, type Scene, setScene } from "./scene.ts";
import { bedTable } from "./sky/bed.ts";
import { Dome } from "./sky/dome.ts";
import { castFan, type Sky } from "./sky/fan.ts";
import { moveSource, type Source, solveSource } from "./source.ts";
import { TUNING } from "./tuning.ts";
import { distance, length } from "./vector.ts";

/** `Outlet` is where a source's tables go. */
export interface TickRequest<Outlet> {
  moment: Moment;
  /** Counts changes to the conditions and the layout. */
  edition: number;
  field: Field;
  started: { id: number; outlet: Outlet; source: Source }[];
  /** A source that is not named stays as it was. */
  changed: { id: number; pose?: SourcePose; traits?: SourceTraits; reading?: Reading }[];
  ended: number[];
  /** While the probe is on, only the main thread can cast rays. */
  skyFan?: Float64Array;
}

export interface TickReply {
  field: Field;
  /** The sources whose pitch factor is not 1. */
  pitches: { id: number; pitch: number }[];
  solvedCount: number;
  /** While an ambience plays. */
  sky?: Sky;
}

interface Sounding<Outlet> {
  outlet: Outlet;
  source: Source;
  pose: SourcePose;
}

export class Simulation<Outlet> {
  private readonly sounding = new Map<number, Sounding<Outlet>>();
  private dome?: Dome;
  private skyFans = 0;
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
    const isProbing = moment.conditions.late === "probe";
    const scene = setScene(kernels, moment, (standpoint) =>
      isProbing ? field : advanceField(kernels, field, standpoint, used),
    );
    const isUnchanged = this.isUnchanged(request) && last?.fieldSerial === scene.field.nextSerial;
    if (isUnchanged && used.length === scene.usedChains.length) scene.usedChains = used;

    const reply: TickReply = { field: scene.field, pitches: [], solvedCount: 0 };
    reply.sky = this.followSky(scene, request.skyFan);
    for (const [id, { outlet, source, pose }] of this.sounding) {
      if (source.traits.bed) continue;
      moveSource(source, pose, moment.clock);
      if ((isUnchanged && source.isAtRest) || (isProbing && !source.reading)) continue;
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

  private followSky(scene: Scene, givenFan: Float64Array | undefined): Sky | undefined {
    const { kernels } = this;
    const { stage, conditions, clock, listener } = scene;
    const beds = [...this.sounding.values()].filter(({ source }) => source.traits.bed);
    this.dome = beds.length > 0 ? (this.dome ?? new Dome()) : undefined;
    if (!this.dome) return undefined;
    const standpoint = { stage, conditions, listener: listener.position, jumps: listener.jumps };
    let fan = givenFan;
    if (conditions.late === "traced" && !this.dome.isSettled(standpoint)) {
      const site = { listener: listener.position, airPerMetre: conditions.airPerMetre, seed: this.skyFans++ };
      fan = castFan(kernels, kernels.spaceOfWorld(stage.world), TUNING.skyFan, site);
    }
    if (fan) this.dome.take(fan, standpoint, clock.seconds, conditions.late === "probe");
    const { sky } = this.dome;
    for (const { outlet, source } of beds) {
      if (!sky || (source.isAtRest && !fan)) continue;
      this.publish(outlet, bedTable(source.traits.bed ?? [], sky, clock.seconds));
      source.isAtRest = true;
    }
    return sky;
  }

  private takeNews({ started, changed, ended }: TickRequest<Outlet>): void {
    for (const { id, outlet, source } of started) {
      this.sounding.set(id, { outlet, source, pose: { position: source.track.position, forwards: source.forwards } });
    }
    for (const { id, pose, traits, reading } of changed) {
      const sounding = this.sounding.get(id);
      if (sounding && pose) sounding.pose = pose;
      if (sounding && traits) Object.assign(sounding.source, { traits, isAtRest: false });
      if (sounding && reading) Object.assign(sounding.source, { reading, isAtRest: false });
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
