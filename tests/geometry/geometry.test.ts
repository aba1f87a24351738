import { Ray, Vector3 } from "three";
import { expect, onTestFinished, test, vi } from "vitest";
import { seededRandom } from "../../analysis/signal/random.ts";
import { packTransforms } from "../../ts/acoustics/math/arrays.ts";
import { IDENTITY } from "../../ts/acoustics/math/vector.ts";
import { DEAD, kernels, material, SimulationFixture, type Triple, turnedAboutY } from "../acoustics/fixture.ts";

const cast = (fixture: SimulationFixture, from: Triple, to: Triple) =>
  kernels.castRay(fixture.geometry.snapshot().world, Float64Array.from([...from, ...to]), 0);

test.for([1, 2, 3])("the BVH finds what brute force finds, seed %i", (seed) => {
  const random = seededRandom(seed);
  const point = (size: number, around: Triple = [0, 0, 0]) =>
    around.map((value) => Math.fround(value + size * (random() - 0.5))) as Triple;
  const triangles = Array.from({ length: 1500 }, () => point(20)).map((centre) => [
    point(3, centre),
    point(3, centre),
    point(3, centre),
  ]);
  const fixture = new SimulationFixture();
  // Three pieces, two of them moving, so that both levels of the hierarchy are walked.
  for (const [index, movingRadiusMetres] of [undefined, 10, 10].entries()) {
    const shape = kernels.makeTriangleShape(Float32Array.from(triangles.slice(500 * index, 500 * (index + 1)).flat(2)));
    fixture.add({ solids: [{ shape, transform: IDENTITY, material: DEAD }], movingRadiusMetres });
  }
  const corners = triangles.map((triangle) => triangle.map((corner) => new Vector3(...corner)));
  let [hits, grazes] = [0, 0];
  for (let trial = 0; trial < 1000; trial++) {
    const [from, to] = [new Vector3(...point(24)), new Vector3(...point(24))];
    const ray = new Ray(from, to.clone().sub(from).normalize());
    const nearest = Math.min(
      ...corners.map(([a, b, c]) => ray.intersectTriangle(a, b, c, false, new Vector3())?.distanceTo(from) ?? Infinity),
    );
    const found = cast(fixture, from.toArray(), to.toArray());
    const expected = nearest < from.distanceTo(to) ? nearest : -1;
    hits += Number(expected >= 0);
    if (Math.abs(found - expected) < 1e-6) continue;
    // Triangles are 0.3 mm larger than drawn, so a ray may be stopped sooner but never later.
    expect(found).toBeGreaterThanOrEqual(0);
    expect(found).toBeLessThan(nearest);
    grazes++;
  }
  expect(hits).toBeGreaterThan(500);
  expect(grazes).toBeLessThan(10);
});

test("a flat hull's bounds are flat", () => {
  const bounds = Float64Array.of(Infinity, Infinity, Infinity, -Infinity, -Infinity, -Infinity);
  const square = kernels.makeHullShape(Float32Array.of(0, 0, 0, 1, 0, 0, 1, 0, 1, 0, 0, 1));
  kernels.growBounds(square, Float64Array.of(1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0), bounds);
  expect([...bounds]).toEqual([0, 0, 0, 1, 0, 1]);
});

test("a hull holds its points and no more; a flat one is a sheet; too few points are nothing", () => {
  const random = seededRandom(4);
  const inside = Array.from({ length: 300 }, () => 0.6 * (random() - 0.5));
  const octahedron = kernels.makeHullShape(
    Float32Array.from([...inside, 1, 0, 0, -1, 0, 0, 0, 1, 0, 0, -1, 0, 0, 0, 1, 0, 0, -1]),
  );
  expect(kernels.triangleCount(octahedron)).toBe(8);
  expect(
    kernels.triangleCount(kernels.makeHullShape(Float32Array.of(0, 0, 0, 1, 0, 0, 1, 0, 1, 0, 0, 1, 0.5, 0, 0.5))),
  ).toBe(2);
  expect(
    kernels.triangleCount(kernels.makeHullShape(Float32Array.of(0, 0, 0, 1, 0, 0, 2, 0, 0, Number.NaN, 0, 0))),
  ).toBe(0);
});

test("a height map is centred, and has a hole where a height is not a number", () => {
  const fixture = new SimulationFixture();
  const shape = kernels.makeHeightShape(Float32Array.of(0, 0, 0, 0, 2, 0, 0, 0, Number.NaN), 3);
  fixture.add({ solids: [{ shape, transform: IDENTITY, material: DEAD }] });
  expect(cast(fixture, [0, 5, 0], [0, -5, 0])).toBeCloseTo(3, 9);
  expect(cast(fixture, [-0.5, 5, 0], [-0.5, -5, 0])).toBeCloseTo(4, 9);
  expect(cast(fixture, [0.9, 5, 0.9], [0.9, -5, 0.9])).toBe(-1);
});

test("adding, moving and removing a piece leaves the large mesh as it was built", () => {
  const fixture = new SimulationFixture();
  for (let i = 0; i < 400; i++) fixture.box([i, -1, 0], [i + 1, 0, 1], DEAD);
  fixture.geometry.snapshot();
  const built: number[] = [];
  const { buildMesh } = kernels;
  kernels.buildMesh = (shapes, transforms) => {
    built.push(shapes.length);
    return buildMesh(shapes, transforms);
  };
  try {
    const crate = fixture.box([0, 0, 0], [1, 1, 1], DEAD);
    const door = fixture.box([0, 0, 0], [1, 2, 0.1], DEAD, {
      movingRadiusMetres: 2,
      transform: turnedAboutY(0, [5, 0, 0]),
    });
    expect(cast(fixture, [0.5, 3, 0.5], [0.5, -3, 0.5])).toBeCloseTo(2, 9);
    fixture.geometry.remove(crate);
    fixture.geometry.move(door, turnedAboutY(-90, [5, 0, 0]));
    expect(cast(fixture, [0.5, 3, 0.5], [0.5, -3, 0.5])).toBeCloseTo(3, 9);
    expect(cast(fixture, [4.95, 3, 0.5], [4.95, -3, 0.5])).toBeCloseTo(1, 9);
    expect(built).toEqual([1, 1]);
  } finally {
    kernels.buildMesh = buildMesh;
  }
});

test("a wrong argument is refused by name", () => {
  expect(() => kernels.makeTriangleShape([1, 2, 3] as never)).toThrow(/argument 1/);
  expect(() => kernels.traceRays(kernels.noChains() as never, new Float64Array(20), [])).toThrow(
    /argument 1 is not a handle of the right kind/,
  );
  expect(() => kernels.traceRays(new SimulationFixture().geometry.snapshot().world, new Float64Array(2), [])).toThrow(
    /fewer than/,
  );
});

test("among many pieces, rays find what they would among few, as pieces come, move and go", () => {
  const fixture = new SimulationFixture();
  const mesh = Array.from({ length: 1000 }, (_, index) => [0, index, 0, 1, index, 0, 0, index, 1]);
  const shape = kernels.makeTriangleShape(Float32Array.from(mesh.flat()));
  const put = (x: number, movingRadiusMetres?: number) =>
    fixture.add({
      solids: [{ shape, transform: IDENTITY, material: DEAD }],
      transform: turnedAboutY(0, [x, x / 1000, 0]),
      movingRadiusMetres,
    });
  const bodies = Array.from({ length: 700 }, (_, index) => put(2 * index, index % 100 === 7 ? 1 : undefined));
  const expectAt = (isThere: (index: number) => boolean) => {
    for (let index = 0; index < 710; index++) {
      const metres = cast(fixture, [2 * index + 0.2, -1, 0.2], [2 * index + 0.2, 5, 0.2]);
      expect(metres, `piece ${index}`).toBeCloseTo(isThere(index) ? 1 + index / 500 : -1, 6);
    }
  };
  expectAt((index) => index < 700);
  fixture.geometry.remove(bodies[0]);
  fixture.geometry.remove(bodies[300]);
  fixture.geometry.move(bodies[107], turnedAboutY(0, [1404, 1.404, 0]));
  put(1410);
  expectAt((index) => (index < 700 ? ![0, 107, 300].includes(index) : index === 702 || index === 705));
});

test("an edit 1 km away builds nothing of the level again, however far its ground reaches", () => {
  const fixture = new SimulationFixture();
  fixture.room([-5, -2, -5], [5, 2, 5], DEAD);
  fixture.box([-2000, -4, -2000], [2000, -3, 2000], DEAD);
  fixture.geometry.snapshot();
  const buildMesh = vi.spyOn(kernels, "buildMesh");
  onTestFinished(() => buildMesh.mockRestore());
  for (const z of [0, 10]) {
    fixture.box([1000, 0, z], [1003, 3, z + 3], DEAD);
    expect(cast(fixture, [1001, 5, z + 1], [1001, -5, z + 1])).toBeCloseTo(2, 9);
  }
  expect(buildMesh.mock.calls.map(([shapes]) => shapes.length)).toEqual([1, 2]);
});

test("a large shape that has given up its creases is built again with the same edges", () => {
  const random = seededRandom(5);
  const shape = kernels.makeHeightShape(Float32Array.from({ length: 120 * 120 }, random), 120);
  const [first, second] = [0, 1].map(() => kernels.edgeCount(kernels.buildMesh([shape], packTransforms([IDENTITY]))));
  expect(first).toBeGreaterThan(10_000);
  expect(second).toBe(first);
});

test("a floor reflects the same among 30,000 larger facets, which take its place among the whole surfaces", () => {
  const random = seededRandom(6);
  const tile = (x: number, z: number): Triple[] => [
    [x, -1, z],
    [x, -1, z + 1],
    [x + 1, -1, z + 1],
    [x + 1, -1, z],
  ];
  const floor = Array.from({ length: 400 }, (_, index) => tile((index % 20) - 10, Math.floor(index / 20) - 10));
  const facet = (index: number) =>
    [
      [0, 0],
      [3, 0],
      [0, 3],
    ].map(([x, z]): Triple => [(index % 200) * 0.1 + x, -500 - 3 * random(), z]);
  const [alone, among] = [0, 30_000].map((count) => {
    const fixture = new SimulationFixture();
    fixture.sheets([...floor, ...Array.from({ length: count }, (_, index) => facet(index))], material(0, 0));
    const heard = fixture.play([3, 0, 0]);
    fixture.tick(3);
    return heard.taps.map(({ delay }) => delay).sort();
  });
  expect(alone).toHaveLength(2);
  expect(among).toEqual(alone.map((seconds) => expect.closeTo(seconds, 6)));
});
