// three-mesh-bvh's tree, walked without allocating: its own raycast builds several objects for every hit.
import { BufferAttribute, BufferGeometry, type Ray, Vector3 } from "three";
import { MeshBVH, SAH } from "three-mesh-bvh";

/** Covers the rounding of the tree's 32-bit boxes, and of the slab test. */
const PAD_PER_METRE = 2e-7;
/** Triangles overlap by this share, so that no ray slips between two of them. */
const OVERLAP = 1e-9;
/** Stand for 1/0 and for no limit. Larger ones would round the other terms of a sum away. */
const STEEP = 1e8;
const FARTHEST_METRES = 1e6;
const PLANE_FLOATS = 12;

// V8 compiles a comparison to a jump, and the processor guesses those wrong half of the time.
const larger = (a: number, b: number) => (a + b + Math.abs(a - b)) / 2;
const smaller = (a: number, b: number) => (a + b - Math.abs(a - b)) / 2;
const inverse = (value: number) => (Math.abs(value) > 1 / STEEP ? 1 / value : STEEP);

/** A triangle's plane, and the two whose heights are a point's barycentric coordinates (Havel and Herout). */
function writePlanes(corners: Float64Array, from: number, planes: Float64Array, at: number): void {
  const [a, b, c] = [0, 3, 6].map((offset) => new Vector3().fromArray(corners, from + offset));
  const normal = b.sub(a).clone().cross(c.sub(a));
  const across = [c.cross(normal), b.cross(normal).negate()].map((side) => side.divideScalar(normal.lengthSq()));
  for (const [i, plane] of [normal, ...across].entries()) planes.set([...plane, plane.dot(a)], at + 4 * i);
}

export class Tree {
  readonly bvh: MeshBVH;
  /** What the last `nearest` found. */
  distanceMetres = 0;
  /** Per node: its centre, and half of its size. */
  private readonly boxes: Float64Array;
  /** Per node: its first triangle and their count, or its second child and minus one minus its axis. */
  private readonly links: Int32Array;
  /** In the tree's order. */
  private readonly planes: Float64Array;
  private readonly givenIndex: Uint32Array;
  private readonly stack = new Int32Array(128);

  constructor(corners: Float64Array) {
    const geometry = new BufferGeometry().setAttribute("position", new BufferAttribute(Float32Array.from(corners), 3));
    this.bvh = new MeshBVH(geometry, { strategy: SAH, targetLeafSize: 4 });
    const [boxes, links, lastAtDepth]: number[][] = [[], [], []];
    this.bvh.traverse((depth, isLeaf, bounds, offsetOrAxis, count) => {
      const node = links.length / 2;
      // The second child is the last to write here; the first one directly follows its parent.
      if (depth > 0) links[2 * lastAtDepth[depth - 1]] = node;
      lastAtDepth[depth] = node;
      links.push(offsetOrAxis, isLeaf ? count : -1 - offsetOrAxis);
      const ends = new Float32Array(bounds);
      for (let axis = 0; axis < 3; axis++) boxes.push((ends[axis] + ends[axis + 3]) / 2);
      for (let axis = 0; axis < 3; axis++) {
        const [low, high] = [ends[axis], ends[axis + 3]];
        boxes.push((high - low) / 2 + PAD_PER_METRE * (5 + Math.max(-low, high)));
      }
    });
    this.boxes = Float64Array.from(boxes);
    this.links = Int32Array.from(links);
    const index = geometry.getIndex()?.array ?? [];
    this.givenIndex = new Uint32Array(corners.length / 9).map((_, triangle) => index[3 * triangle] / 3);
    this.planes = new Float64Array(PLANE_FLOATS * this.givenIndex.length);
    for (const [i, given] of this.givenIndex.entries()) writePlanes(corners, 9 * given, this.planes, PLANE_FLOATS * i);
  }

  /** The nearest triangle within `farMetres`, or −1. With `each`, every one is reported to it instead. */
  nearest(ray: Ray, farMetres: number, each?: (triangle: number, metres: number) => void): number {
    const { boxes, links, stack, planes } = this;
    const { x, y, z } = ray.origin;
    const { x: alongX, y: alongY, z: alongZ } = ray.direction;
    const perX = inverse(alongX);
    const perY = inverse(alongY);
    const perZ = inverse(alongZ);
    const backwardAxes = +(perX < 0) | (+(perY < 0) << 1) | (+(perZ < 0) << 2);
    let far = Math.min(farMetres, FARTHEST_METRES);
    let found = -1;
    stack[0] = 0;
    for (let waiting = 1; waiting > 0; ) {
      const node = stack[--waiting];
      const at = 6 * node;
      const middleX = (boxes[at] - x) * perX;
      const middleY = (boxes[at + 1] - y) * perY;
      const middleZ = (boxes[at + 2] - z) * perZ;
      const halfX = Math.abs(boxes[at + 3] * perX);
      const halfY = Math.abs(boxes[at + 4] * perY);
      const halfZ = Math.abs(boxes[at + 5] * perZ);
      const enters = larger(larger(middleX - halfX, middleY - halfY), larger(middleZ - halfZ, 0));
      const leaves = smaller(smaller(middleX + halfX, middleY + halfY), smaller(middleZ + halfZ, far));
      if (enters > leaves) continue;
      const link = links[2 * node];
      const count = links[2 * node + 1];
      if (count < 0) {
        const isBackward = (backwardAxes >> (-1 - count)) & 1;
        stack[waiting + isBackward] = link;
        stack[waiting + 1 - isBackward] = node + 1;
        waiting += 2;
        continue;
      }
      for (let triangle = link; triangle < link + count; triangle++) {
        const p = PLANE_FLOATS * triangle;
        const metres =
          (planes[p + 3] - planes[p] * x - planes[p + 1] * y - planes[p + 2] * z) /
          (planes[p] * alongX + planes[p + 1] * alongY + planes[p + 2] * alongZ);
        const hitX = x + metres * alongX;
        const hitY = y + metres * alongY;
        const hitZ = z + metres * alongZ;
        const u = planes[p + 4] * hitX + planes[p + 5] * hitY + planes[p + 6] * hitZ - planes[p + 7];
        const v = planes[p + 8] * hitX + planes[p + 9] * hitY + planes[p + 10] * hitZ - planes[p + 11];
        if (!(+(u >= -OVERLAP) & +(v >= -OVERLAP) & +(u + v <= 1 + OVERLAP) & +(metres >= 0) & +(metres <= far)))
          continue;
        if (each) each(this.givenIndex[triangle], metres);
        else {
          far = metres;
          found = this.givenIndex[triangle];
        }
      }
    }
    this.distanceMetres = far;
    return found;
  }
}
