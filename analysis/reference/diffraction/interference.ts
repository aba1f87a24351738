// Paths whose lengths differ by less than a wavelength add as pressures, and others as energies.

export interface FrequencyRange {
  lowHz: number;
  highHz: number;
}

/** The band of this many octaves round a frequency. */
export function rangeRound(hz: number, octaves: number): FrequencyRange {
  return { lowHz: hz / 2 ** (octaves / 2), highHz: hz * 2 ** (octaves / 2) };
}

/** The energy of some pulses together, as a mean over the frequencies of a range. */
export function jointEnergy(
  pulses: { seconds: number; amplitude: number }[],
  { lowHz, highHz }: FrequencyRange,
): number {
  let energy = 0;
  for (const a of pulses) {
    for (const b of pulses) {
      const [phase, spread] = [highHz + lowHz, highHz - lowHz].map((hz) => Math.PI * hz * (a.seconds - b.seconds));
      energy += a.amplitude * b.amplitude * Math.cos(phase) * (spread === 0 ? 1 : Math.sin(spread) / spread);
    }
  }
  return Math.max(0, energy);
}
