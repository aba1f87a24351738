// The position of each measurement's source, relative to the head. SOFA has x ahead, y to the left and z up.
import { Vector3 } from "three";
import { UserError } from "../../support/user-error.ts";
import type { Direction } from "./directions.ts";
import type { Container, Variable } from "./hdf5.ts";

export interface SourcePosition {
  /** Not finite where the file gives no direction. */
  direction: Direction;
  radius: number;
}

function pointOf({ values, type, units }: Variable, measurement: number): Vector3 {
  const first = values.length === 3 ? 0 : 3 * measurement;
  const point = new Vector3().fromArray(values, first);
  if (type !== "spherical") return point;
  const [azimuth, elevation] = [point.x, point.y].map((angle) => angle * (/^rad/.test(units) ? 1 : Math.PI / 180));
  const flat = Math.cos(elevation);
  // Some writers leave the distance at 0.
  const radius = Math.abs(point.z) || 1;
  return point.set(flat * Math.cos(azimuth), flat * Math.sin(azimuth), Math.sin(elevation)).multiplyScalar(radius);
}

function unitOr(vector: Vector3, otherwise: Vector3): Vector3 {
  return (vector.length() > 1e-6 ? vector : otherwise).normalize();
}

export function readSourcePositions(path: string, file: Container, count: number): SourcePosition[] {
  const read = (name: string, defaultType: string, otherwise?: number[]): Variable => {
    const found = file.variable(name) ?? (otherwise && { shape: [1, 3], values: otherwise, type: "", units: "" });
    if (!found) throw new UserError(`${path} lacks ${name}.`);
    if (found.shape.at(-1) !== 3 || ![3, 3 * count].includes(found.values.length))
      throw new UserError(`${path}: ${name} is ${found.shape.join(" × ")}, and should be ${count} × 3 or 1 × 3.`);
    const byUnits = /^(deg|rad)/.test(found.units) ? "spherical" : /^met/.test(found.units) ? "cartesian" : "";
    const type = found.type || byUnits || defaultType;
    if (type !== "spherical" && type !== "cartesian")
      throw new UserError(`${path}: ${name} is of type "${type}", and should be spherical or cartesian.`);
    return { ...found, type };
  };
  const sources = read("SourcePosition", "spherical");
  const centres = read("ListenerPosition", "cartesian", [0, 0, 0]);
  const views = read("ListenerView", "cartesian", [1, 0, 0]);
  const ups = read("ListenerUp", views.type, [0, 0, 1]);
  // Writers keep this default when they give the view as angles.
  if (Array.from(ups.values).every((value, i) => value === Number(i % 3 === 2))) ups.type = "cartesian";

  return Array.from({ length: count }, (_, i) => {
    const ahead = unitOr(pointOf(views, i), new Vector3(1, 0, 0));
    const right = unitOr(ahead.clone().cross(pointOf(ups, i)), new Vector3(ahead.y, -ahead.x, 0));
    const up = right.clone().cross(ahead);
    // Angles are taken from the head, wherever a file says that it stood.
    const offset = sources.type === "spherical" ? pointOf(sources, i) : pointOf(sources, i).sub(pointOf(centres, i));
    const radius = offset.length();
    return { direction: [offset.dot(right) / radius, offset.dot(up) / radius, -offset.dot(ahead) / radius], radius };
  });
}
