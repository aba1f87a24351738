// Seeded scenes and rays: both levels of the BVH against a test of every triangle.
import { Euler, Matrix4, Quaternion, Ray, Triangle, Vector3 } from "three";
import { describe, expect, test } from "vitest";
import { seededRandom } from "../../analysis/signal/random.ts";
import type { Body } from "../../ts/acoustics/geometry/body.ts";
import type { Shape } from "../../ts/acoustics/kernels.ts";
import { IDENTITY, type Transform, vector } from "../../ts/acoustics/math/vector.ts";
import { DEAD, kernels, SimulationFixture } from "../acoustics/fixture.ts";

const RAYS = 600;
/** Triangles are 0.3 mm larger than drawn at their sides, and their corners stand out further. */
const SEAL_METRES = 2e-3;
const ROUNDING_METRES = 1e-5;

interface Model {
  shape: Shape;
  triangles: Vector3[][];
}

function transformOf({ elements }: Matrix4): Transform {
  const [x, y, z, origin] = [0, 4, 8, 12].map((at) => vector(elements[at], elements[at + 1], elements[at + 2]));
  return { basis: { x, y, z }, origin };
}

class RandomScene {
  readonly fixture = new SimulationFixture();
  readonly placed = new Map<Body, Triangle[]>();
  constructor(readonly random: () => number) {}

  point(size: number): Vector3 {
    return new Vector3(...[0, 1, 2].map(() => size * (this.random() - 0.5)));
  }

  model(count: number, triangleAt: (index: number) => Vector3[]): Model {
    const values = Float32Array.from(
      Array.from({ length: count }, (_, i) => triangleAt(i).flatMap((corner) => corner.toArray())).flat(),
    );
    const triangles = Array.from({ length: count }, (_, i) =>
      [0, 3, 6].map((at) => new Vector3().fromArray(values, 9 * i + at)),
    );
    return { shape: kernels.makeTriangleShape(values), triangles };
  }

  cloud(count: number, cloudMetres: number, triangleMetres: number): Model {
    return this.model(count, () => {
      const centre = this.point(cloudMetres);
      return [0, 1, 2].map(() => this.point(triangleMetres).add(centre));
    });
  }

  placement(scale = new Vector3(1, 1, 1), around = new Vector3()): Matrix4 {
    const turn = new Quaternion().setFromEuler(new Euler().setFromVector3(this.point(7)));
    return new Matrix4().compose(this.point(20).add(around), turn, scale);
  }

  /** Each axis by 0.3 to 2, and half of them mirrored. */
  scale(): Vector3 {
    return new Vector3(...[0, 1, 2].map(() => Math.sign(this.random() - 0.5) * (0.3 + 1.7 * this.random())));
  }

  add(model: Model, matrix = new Matrix4(), movingRadiusMetres?: number): Body {
    const solids = [{ shape: model.shape, transform: IDENTITY, material: DEAD }];
    const body = this.fixture.add({ solids, transform: transformOf(matrix), movingRadiusMetres });
    this.note(body, model, matrix);
    return body;
  }

  note(body: Body, { triangles }: Model, matrix: Matrix4): void {
    this.placed.set(
      body,
      triangles.map((corners) => new Triangle(...corners.map((corner) => corner.clone().applyMatrix4(matrix)))),
    );
  }
}

const SCENES: Record<string, (scene: RandomScene) => void> = {
  "slivers 10 m long and down to 1 mm wide": (scene) => {
    const sliver = () => {
      const [from, to] = [scene.point(10), scene.point(10)];
      return [
        from,
        to,
        from
          .clone()
          .lerp(to, scene.random() < 0.5 ? 1 : scene.random())
          .add(scene.point(1).setLength(0.001 * 50 ** scene.random())),
      ];
    };
    scene.add(scene.model(1000, sliver));
  },
  "triangles of 1 cm to 100 m round one point": (scene) => {
    scene.add(scene.model(300, (i) => [0, 1, 2].map(() => scene.point(0.01 * 1e4 ** (i / 300)))));
  },
  "tiles along the axes, many of them doubled": (scene) => {
    const tile = (i: number) => {
      const corner = scene.point(8).round();
      return [corner, ...[i % 3, (i + 1) % 3].map((axis) => new Vector3().setComponent(axis, 1).add(corner))];
    };
    scene.add(scene.model(1500, tile));
  },
  "small bodies, mirrored and scaled": (scene) => {
    const model = scene.cloud(12, 2, 2);
    for (let i = 0; i < 120; i++) scene.add(model, scene.placement(scene.scale()));
  },
  "instances of a large mesh, some mirrored and scaled": (scene) => {
    const model = scene.cloud(1200, 8, 1);
    const scales = [new Vector3(1, 1, 1), new Vector3(-1, 1, 1), scene.scale()];
    for (let i = 0; i < 6; i++) scene.add(model, scene.placement(scales[i % 3]));
  },
  "mirrored and scaled bodies that have moved, and some that are gone": (scene) => {
    const model = scene.cloud(20, 3, 2);
    const bodies = Array.from({ length: 90 }, (_, i) => {
      const scale = scene.scale();
      return { scale, body: scene.add(model, scene.placement(scale), i % 2 ? 5 : undefined) };
    });
    scene.fixture.geometry.snapshot();
    for (const [i, { body, scale }] of bodies.entries()) {
      if (i % 3 === 0) {
        scene.fixture.geometry.remove(body);
        scene.placed.delete(body);
      } else if (i % 2) {
        const matrix = scene.placement(scale);
        scene.fixture.geometry.move(body, transformOf(matrix));
        scene.note(body, model, matrix);
      }
    }
  },
  "bodies 100 km from the origin": (scene) => {
    const model = scene.cloud(40, 4, 2);
    for (let i = 0; i < 30; i++)
      scene.add(model, scene.placement(scene.scale(), new Vector3(1e5, -3e4, 7e4)), i % 2 ? 5 : undefined);
  },
};

/** Through or near a triangle, so that small ones are hit too. Every fourth runs along an axis. */
function randomRay(scene: RandomScene, triangles: Triangle[], index: number): [Ray, number] {
  const { a, b, c } = triangles[Math.floor(scene.random() * triangles.length)];
  const target = a.clone().lerp(b, scene.random()).lerp(c, scene.random());
  if (index % 3 === 0) target.add(scene.point(2));
  const way = scene.point(1);
  const direction = (index % 4 ? way : new Vector3().setComponent(Math.floor(3 * scene.random()), way.x)).normalize();
  const before = 0.001 * 3e4 ** scene.random();
  return [new Ray(target.addScaledVector(direction, -before), direction), 3 * before * scene.random()];
}

describe.each(Object.keys(SCENES))("%s", (name) => {
  test.each([1, 2, 3])("the BVH finds what brute force finds, seed %i", (seed) => {
    const scene = new RandomScene(seededRandom(seed));
    SCENES[name](scene);
    const { world } = scene.fixture.geometry.snapshot();
    const triangles = [...scene.placed.values()].flat();
    const scratch = new Vector3();
    const counts = { hits: 0, misses: 0 };
    for (let index = 0; index < RAYS; index++) {
      const [ray, metres] = randomRay(scene, triangles, index);
      const nearest = triangles.reduce(
        (least, { a, b, c }) =>
          Math.min(least, ray.intersectTriangle(a, b, c, false, scratch)?.distanceTo(ray.origin) ?? least),
        metres,
      );
      const answer = kernels.castRay(world, Float64Array.from([...ray.origin, ...ray.at(metres, scratch)]), 0);
      const found = answer < 0 ? metres : answer;
      expect(found, `ray ${index} passes a triangle`).toBeLessThan(nearest + ROUNDING_METRES);
      if (found > nearest - ROUNDING_METRES) {
        counts[answer < 0 ? "misses" : "hits"]++;
        continue;
      }
      const point = ray.at(found, new Vector3());
      const gap = Math.min(
        ...triangles.map((triangle) => triangle.closestPointToPoint(point, scratch).distanceTo(point)),
      );
      expect(gap, `ray ${index} stops in the air`).toBeLessThan(SEAL_METRES);
    }
    expect(counts.hits).toBeGreaterThan(RAYS / 3);
    expect(counts.misses).toBeGreaterThan(RAYS / 20);
  });
});
