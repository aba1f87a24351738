// The benchmarks' level: a hall of 60 × 12 × 40 m with pillars, boxes and spheres, as nine floats a triangle.
import { join } from "node:path";
import { BoxGeometry, type BufferGeometry, CylinderGeometry, SphereGeometry } from "three";
import { buildDir } from "../../support/paths.ts";
import { writeIfChanged } from "../../support/write-if-changed.ts";
import { seededRandom } from "../../ts/events/random.ts";

const [WIDTH, HEIGHT, DEPTH] = [60, 12, 40];
const [PILLARS, BOXES, SPHERES] = [24, 100, 40];

/** The same room at any number of triangles: only the round things are cut finer. Returns its file. */
export function writeHall(triangles: number): string {
  const random = seededRandom(1);
  const somewhere = (shape: BufferGeometry, y: number) =>
    shape.translate((random() - 0.5) * (WIDTH - 4), y, (random() - 0.5) * (DEPTH - 4));
  const cuts = Math.round(Math.sqrt(triangles / (2 * (PILLARS + SPHERES))));
  const shapes = [
    // Mirrored, so that it faces inwards.
    new BoxGeometry(WIDTH, HEIGHT, DEPTH).scale(-1, 1, 1).translate(0, HEIGHT / 2, 0),
    ...Array.from({ length: PILLARS }, () =>
      somewhere(new CylinderGeometry(0.6, 0.6, HEIGHT, cuts, cuts - 1), HEIGHT / 2),
    ),
    ...Array.from({ length: BOXES }, () =>
      somewhere(new BoxGeometry(1 + random(), 1.2, 1 + random()).rotateY(3 * random()), 0.6),
    ),
    ...Array.from({ length: SPHERES }, () =>
      somewhere(new SphereGeometry(0.5 + random(), cuts, cuts + 1), 3 + 7 * random()),
    ),
  ];
  const corners = Float32Array.from(
    shapes.flatMap((shape) => [...shape.toNonIndexed().getAttribute("position").array]),
  );
  // Godot's faces are clockwise.
  for (let at = 0; at < corners.length; at += 9)
    corners.set([...corners.slice(at + 6, at + 9), ...corners.slice(at + 3, at + 6)], at + 3);
  const file = join(buildDir, `hall-${triangles}.bin`);
  writeIfChanged(file, new Uint8Array(corners.buffer));
  return file;
}
