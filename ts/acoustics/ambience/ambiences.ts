// Keeps the tap tables of ambiences up to date, on the simulation thread.
import type { Backend } from "../gpu/backend.ts";
import type { Kernels } from "../kernels.ts";
import type { SceneSnapshot } from "../scene-snapshot.ts";
import { type BedCopy, bedTable } from "./ambience-bed.ts";
import { SkyAverage } from "./sky-average.ts";
import { type Sky, traceFan } from "./sky-fan.ts";

export class Ambiences<Sink> {
  readonly beds = new Map<number, { sink: Sink; copies: BedCopy[]; hasTable?: boolean }>();
  private average?: SkyAverage;
  private fans = 0;

  constructor(
    private readonly kernels: Kernels,
    private readonly backend: Backend,
    private readonly publish: (sink: Sink, table: Float64Array) => void,
  ) {}

  get lastSeed(): number {
    return Math.max(this.fans - 1, 0);
  }

  /** Returns undefined while no ambience plays. While the probe is on, it traces nothing and uses `givenFan`. */
  follow(
    { geometry, conditions, clock, listener }: SceneSnapshot,
    givenFan: Float64Array | undefined,
  ): Sky | undefined {
    this.average = this.beds.size > 0 ? (this.average ?? new SkyAverage()) : undefined;
    if (!this.average) return undefined;
    const context = { geometry, conditions, listener: listener.position, teleports: listener.teleports };
    let fan = givenFan;
    if (conditions.late === "traced" && !this.average.isSettled(context)) {
      const site = { listener: listener.position, airPerMetre: conditions.airPerMetre, seed: this.fans++ };
      fan = traceFan(this.kernels, this.backend, geometry.world, conditions.quality.rayShare, site);
    }
    if (fan) this.average.take(fan, context, clock.seconds, conditions.late === "probe");
    const { sky } = this.average;
    for (const bed of this.beds.values()) {
      if (!sky || (bed.hasTable && !fan)) continue;
      this.publish(bed.sink, bedTable(bed.copies, sky, clock.seconds));
      bed.hasTable = true;
    }
    return sky;
  }
}
