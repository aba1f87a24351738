// A slit that is narrow against the wavelength passes far more than its area says.

const EULER_GAMMA = 0.5772;

/**
 * The width that Kirchhoff's theory needs in order to pass what a rigid slit does. The slit is a duct whose two mouths
 * have Rayleigh's radiation impedance (after Gomperts 1964). Its resonances are averaged. Where this is under the
 * width that is seen, the slit is wide and that theory holds.
 */
export function effectiveWidthMetres(widthMetres: number, depthMetres: number, wavenumber: number): number {
  const width = wavenumber * widthMetres;
  const depth = wavenumber * depthMetres;
  const resistance = width / 2;
  const reactance = (width / Math.PI) * Math.max(0, -Math.log(width / 8) - EULER_GAMMA);
  const short = width / Math.hypot(2 * resistance, 2 * reactance + depth);
  const long = Math.sqrt(width / (1 + resistance ** 2 + reactance ** 2));
  const shortShare = Math.exp(-((depth / (Math.PI / 2)) ** 2));
  return (2 / wavenumber) * (shortShare * short + (1 - shortShare) * long);
}
