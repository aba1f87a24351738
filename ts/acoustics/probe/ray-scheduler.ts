// Shares a frame's rays out among the sources, the listener and the sky, while the probe is on.

import { castFan } from "../ambience/sky-fan.ts";
import type { Kernels } from "../kernels.ts";
import { TUNING } from "../tuning.ts";
import { type Outlook, Prober, type Subject } from "./prober.ts";
import type { Reading } from "./reading.ts";

const SKY_SECONDS = 0.095;

export class Rota {
  readonly prober: Prober;
  /** Whichever has waited longest comes first. */
  readonly subjects = new Map<number, Subject>();
  private skyFan?: Float64Array;
  private skyAtSeconds = -Infinity;

  constructor(private readonly kernels: Kernels) {
    this.prober = new Prober(kernels);
  }

  /** For a teleport, or a probe that was off: the next probes replace the last ones, and are not eased into them. */
  doubt(): void {
    this.prober.cut();
    for (const { probed } of this.subjects.values()) if (probed) probed.survey = undefined;
  }

  /** One frame's work: one probe or fan if it may, and the cover of as many sources as there is time for. */
  work(outlook: Outlook, hasTime: () => boolean, mayProbe = true): { id: number; reading: Reading }[] {
    const { prober, subjects } = this;
    const isSpent = !mayProbe || prober.followListener(outlook) || this.followSky(outlook);
    const waiting: { id: number; subject: Subject }[] = [];
    let stalest: Subject | undefined;
    let stalestSeconds = Infinity;
    subjects.forEach((subject, id) => {
      if (subject.traits.bed) return;
      waiting.push({ id, subject });
      const probedSeconds = subject.probed?.survey?.seconds ?? -1;
      if (isSpent || probedSeconds >= stalestSeconds || !prober.needsProbe(subject, outlook)) return;
      stalest = subject;
      stalestSeconds = probedSeconds;
    });
    const news: { id: number; reading: Reading }[] = [];
    let served = 0;
    for (const { id, subject } of waiting) {
      const probes = subject === stalest;
      if (!probes && !(prober.needsCover(subject, outlook) && (served++ === 0 || hasTime()))) continue;
      const before = subject.probed?.reading;
      const reading = prober.read(subject, outlook, probes);
      if (reading !== before) news.push({ id, reading });
      subjects.delete(id);
      subjects.set(id, subject);
    }
    return news;
  }

  takeSkyFan(): Float64Array | undefined {
    const { skyFan } = this;
    this.skyFan = undefined;
    return skyFan;
  }

  private followSky({ space, listener, conditions, seconds }: Outlook): boolean {
    if (seconds - this.skyAtSeconds < SKY_SECONDS || ![...this.subjects.values()].some(({ traits }) => traits.bed))
      return false;
    this.skyAtSeconds = seconds;
    const site = { listener, airPerMetre: conditions.airPerMetre, seed: Math.round(1000 * seconds) };
    this.skyFan = castFan(this.kernels, space, TUNING.thinSkyFan, site);
    return true;
  }
}
