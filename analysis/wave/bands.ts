// From a field at single frequencies to its energy in the three measuring bands.
import type { BandValues } from "../../ts/shared/materials.ts";
import { type Complex, energyOf } from "./complex.ts";

export const SPEED_OF_SOUND = 343;
export const BAND_EDGES_HZ = [60, 250, 2500, 8000];
/** Chosen by hand. With fewer, the fringes between two paths alias into a band's mean. */
const FREQUENCIES_PER_BAND = 48;

/** In radians per metre, spread evenly per octave. */
function wavenumbersOf(band: number, count: number): number[] {
  const [lowHz, highHz] = BAND_EDGES_HZ.slice(band);
  return Array.from({ length: count }, (_, index) => {
    const hz = lowHz * (highHz / lowHz) ** ((index + 0.5) / count);
    return (2 * Math.PI * hz) / SPEED_OF_SOUND;
  });
}

/** `pressuresAt` gives each receiver's pressure over that of the free field. Returns each receiver's mean energies. */
export function bandEnergies(
  pressuresAt: (wavenumber: number, band: number) => Complex[],
  frequenciesPerBand = FREQUENCIES_PER_BAND,
): BandValues[] {
  const energies: [number, number, number][] = [];
  for (let band = 0; band < 3; band++)
    for (const wavenumber of wavenumbersOf(band, frequenciesPerBand))
      pressuresAt(wavenumber, band).forEach((pressure, receiver) => {
        energies[receiver] ??= [0, 0, 0];
        energies[receiver][band] += energyOf(pressure) / frequenciesPerBand;
      });
  return energies;
}
