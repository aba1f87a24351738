// The exact fields of a rigid cylinder and a rigid sphere at the origin, as series of their modes (Rayleigh).
// Each function returns each receiver's pressure over that of the free field.
import { type Hankels, hankels, ofOrder, ordersFor, slopeOf, sphericalHankels } from "./bessel.ts";
import { type Complex, over, plus, polar, scaled, times } from "./complex.ts";
import { metresBetween, type Point2, type Point3 } from "./points.ts";

/** The outgoing wave of each order that cancels the source's velocity at the surface. */
function scatteredModes(waves: typeof hankels, orders: number, size: number, atSource: Hankels): Complex[] {
  const { j, y } = waves(orders, size);
  return Array.from({ length: orders }, (_, order) => {
    const slope: Complex = [slopeOf(j, order, size), slopeOf(y, order, size)];
    return times(over([-slope[0], 0], slope), ofOrder(atSource, order));
  });
}

/** The source is a line along the cylinder. */
export function cylinderPressures(wavenumber: number, radius: number, source: Point2, receivers: Point2[]): Complex[] {
  const orders = ordersFor(wavenumber * radius);
  const atSource = hankels(orders, wavenumber * Math.hypot(...source));
  const modes = scatteredModes(hankels, orders, wavenumber * radius, atSource);
  return receivers.map((receiver) => {
    const atReceiver = hankels(orders, wavenumber * Math.hypot(...receiver));
    const radians = Math.atan2(receiver[1], receiver[0]) - Math.atan2(source[1], source[0]);
    let sum: Complex = [0, 0];
    modes.forEach((mode, order) => {
      sum = plus(sum, scaled(times(mode, ofOrder(atReceiver, order)), (order ? 2 : 1) * Math.cos(order * radians)));
    });
    return plus([1, 0], over(sum, ofOrder(hankels(0, wavenumber * metresBetween(source, receiver)), 0)));
  });
}

/** The source is a point. */
export function spherePressures(wavenumber: number, radius: number, source: Point3, receivers: Point3[]): Complex[] {
  const orders = ordersFor(wavenumber * radius);
  const atSource = sphericalHankels(orders, wavenumber * Math.hypot(...source));
  const modes = scatteredModes(sphericalHankels, orders, wavenumber * radius, atSource);
  return receivers.map((receiver) => {
    const atReceiver = sphericalHankels(orders, wavenumber * Math.hypot(...receiver));
    const dot = source.reduce((total, value, axis) => total + value * receiver[axis], 0);
    const cosine = dot / Math.hypot(...source) / Math.hypot(...receiver);
    let [legendre, previous] = [1, 0];
    let sum: Complex = [0, 0];
    modes.forEach((mode, order) => {
      sum = plus(sum, scaled(times(mode, ofOrder(atReceiver, order)), (2 * order + 1) * legendre));
      [legendre, previous] = [((2 * order + 1) * cosine * legendre - order * previous) / (order + 1), legendre];
    });
    const phase = wavenumber * metresBetween(source, receiver);
    return plus([1, 0], times(sum, polar(phase, Math.PI / 2 - phase)));
  });
}
