// Shares a frame's rays out among the sources, the listener and the sky, while the probe is on.

import { castFan } from "../ambience/sky-fan.ts";
import type { Kernels } from "../kernels.ts";
import { TUNING } from "../tuning.ts";
import { type ProbeContext, type ProbedSource, Prober } from "./prober.ts";
import type { ProbeReading } from "./reading.ts";

/** Between two sky fans: about ten a second. Chosen by hand: more are steadier, and leave fewer frames for probes. */
const SKY_SECONDS = 0.095;

export class RayScheduler {
  readonly prober: Prober;
  /** Whichever has waited longest comes first. */
  readonly sources = new Map<number, ProbedSource>();
  private skyFan?: Float64Array;
  private skyAtSeconds = -Infinity;

  constructor(private readonly kernels: Kernels) {
    this.prober = new Prober(kernels);
  }

  get hasUnprobedSources(): boolean {
    for (const { probed, traits } of this.sources.values()) if (!probed?.lastProbe && !traits.bed) return true;
    return false;
  }

  /** For a teleport, or a probe that was off: the next probes replace the last ones, and are not blended with them. */
  invalidate(): void {
    this.prober.cut();
    for (const { probed } of this.sources.values()) if (probed) probed.lastProbe = undefined;
  }

  /** One frame's work: one probe or fan if it may, and the occlusion of as many sources as there is time for. */
  work(context: ProbeContext, hasTime: () => boolean, mayProbe = true): { id: number; reading: ProbeReading }[] {
    const { prober, sources } = this;
    const isSpent = !mayProbe || prober.followListener(context) || this.followSky(context);
    const waiting: { id: number; probedSource: ProbedSource }[] = [];
    let stalest: ProbedSource | undefined;
    let stalestSeconds = Infinity;
    sources.forEach((probedSource, id) => {
      if (probedSource.traits.bed) return;
      waiting.push({ id, probedSource });
      const probedSeconds = probedSource.probed?.lastProbe?.seconds ?? -1;
      if (isSpent || probedSeconds >= stalestSeconds || !prober.needsProbe(probedSource, context)) return;
      stalest = probedSource;
      stalestSeconds = probedSeconds;
    });
    const changes: { id: number; reading: ProbeReading }[] = [];
    let served = 0;
    for (const { id, probedSource } of waiting) {
      const castsProbe = probedSource === stalest;
      if (!castsProbe && !(prober.needsOcclusion(probedSource, context) && (served++ === 0 || hasTime()))) continue;
      const before = probedSource.probed?.reading;
      const reading = prober.read(probedSource, context, castsProbe);
      if (reading !== before) changes.push({ id, reading });
      sources.delete(id);
      sources.set(id, probedSource);
    }
    return changes;
  }

  takeSkyFan(): Float64Array | undefined {
    const { skyFan } = this;
    this.skyFan = undefined;
    return skyFan;
  }

  private followSky({ rayCaster, listener, conditions, seconds }: ProbeContext): boolean {
    if (seconds - this.skyAtSeconds < SKY_SECONDS || ![...this.sources.values()].some(({ traits }) => traits.bed))
      return false;
    this.skyAtSeconds = seconds;
    const site = { listener, airPerMetre: conditions.airPerMetre, seed: Math.round(1000 * seconds) };
    this.skyFan = castFan(this.kernels, rayCaster, TUNING.thinSkyFan, site);
    return true;
  }
}
