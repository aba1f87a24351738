// The sounds that come from the sky, on the simulation thread.
import type { Backend } from "../gpu/backend.ts";
import type { Kernels } from "../kernels.ts";
import type { Scene } from "../scene-snapshot.ts";
import { type BedCopy, bedTable } from "./ambience-bed.ts";
import { Dome } from "./sky-average.ts";
import { type Sky, traceFan } from "./sky-fan.ts";

export class Weather<Outlet> {
  readonly beds = new Map<number, { outlet: Outlet; copies: BedCopy[]; hasTable?: boolean }>();
  private dome?: Dome;
  private fans = 0;

  constructor(
    private readonly kernels: Kernels,
    private readonly backend: Backend,
    private readonly publish: (outlet: Outlet, table: Float64Array) => void,
  ) {}

  get lastSeed(): number {
    return Math.max(this.fans - 1, 0);
  }

  /** Undefined while there are none. While the probe is on, it has only the fans that it is given. */
  follow({ stage, conditions, clock, listener }: Scene, givenFan: Float64Array | undefined): Sky | undefined {
    this.dome = this.beds.size > 0 ? (this.dome ?? new Dome()) : undefined;
    if (!this.dome) return undefined;
    const standpoint = { stage, conditions, listener: listener.position, jumps: listener.jumps };
    let fan = givenFan;
    if (conditions.late === "traced" && !this.dome.isSettled(standpoint)) {
      const site = { listener: listener.position, airPerMetre: conditions.airPerMetre, seed: this.fans++ };
      fan = traceFan(this.kernels, this.backend, stage.world, conditions.quality.rayShare, site);
    }
    if (fan) this.dome.take(fan, standpoint, clock.seconds, conditions.late === "probe");
    const { sky } = this.dome;
    for (const bed of this.beds.values()) {
      if (!sky || (bed.hasTable && !fan)) continue;
      this.publish(bed.outlet, bedTable(bed.copies, sky, clock.seconds));
      bed.hasTable = true;
    }
    return sky;
  }
}
