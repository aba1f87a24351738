// Wavefront OBJ. three's loader fans every polygon, which fills in the notch of an L-shaped floor.
import { dirname, resolve } from "node:path";
import { Quaternion, ShapeUtils, Vector2, Vector3 } from "three";
import { noteInput } from "../../../support/read-input.ts";
import { LIMITS } from "../limits.ts";
import { Triangles } from "./triangles.ts";

const FORWARDS = new Vector3(0, 0, 1);

/** As indices into its corners, wound as it is. */
function triangulate(corners: number[][]): number[][] {
  const fan = corners.slice(2).map((_, i) => [0, i + 1, i + 2]);
  if (corners.length === 3) return fan;
  const points = corners.map((corner) => new Vector3().fromArray(corner));
  const spreadOf = ([a, b, c]: number[]) => points[b].clone().sub(points[a]).cross(points[c].clone().sub(points[a]));
  const normal = fan.reduce((total, triangle) => total.add(spreadOf(triangle)), new Vector3()).normalize();
  if (!fan.some((triangle) => spreadOf(triangle).dot(normal) < 0)) return fan;
  const turn = new Quaternion().setFromUnitVectors(normal, FORWARDS);
  const flat = points.map((point) => new Vector2().copy(point.clone().applyQuaternion(turn)));
  return ShapeUtils.triangulateShape(flat, []).map((triangle) =>
    spreadOf(triangle).dot(normal) < 0 ? triangle.toReversed() : triangle,
  );
}

export function parseObj(text: string, file: string): Map<string, number[]> {
  const triangles: Triangles = new Triangles(file);
  const vertices: number[][] = [];
  let [material, begun] = ["", ""];
  for (const [index, row] of text.split(/\r\n?|\n/).entries()) {
    const line = index + 1;
    const statement = begun + row.replace(/(^|\s)#.*/, "").trim();
    begun = statement.endsWith("\\") && /^[vf]\s/.test(statement) ? `${statement.slice(0, -1)} ` : "";
    if (begun) continue;
    const [keyword, ...words] = statement.split(/\s+/);
    if (keyword === "usemtl") material = words.join(" ");
    // It may be several names, or one with spaces.
    if (keyword === "mtllib")
      for (const name of [...words, words.join(" ")]) noteInput(resolve(dirname(file), name.replaceAll("\\", "/")));
    if (keyword === "v") {
      const vertex = words.slice(0, 3).map(Number);
      if (vertex.length < 3 || !vertex.every(Number.isFinite))
        triangles.refuse("a vertex needs three numbers, with a point as the decimal mark", line);
      vertices.push(vertex);
    }
    if (keyword !== "f") continue;
    if (words.length < 3 || words.length > LIMITS.polygonCorners)
      triangles.refuse(`a face needs 3 to ${LIMITS.polygonCorners} corners`, line);
    const corners = words.map((word) => {
      const number = Number(word.split("/")[0]);
      const vertex = vertices[number < 0 ? vertices.length + number : number - 1];
      return vertex ?? triangles.refuse(`a face names a vertex that is missing: ${word.slice(0, 20)}`, line);
    });
    for (const triangle of triangulate(corners)) {
      triangles.add(
        material,
        triangle.flatMap((corner) => corners[corner]),
        line,
      );
    }
  }
  return triangles.whole();
}
