// Ray casts on three-mesh-bvh's tree, without allocating: its own raycast builds several objects for every hit.
import { BufferAttribute, BufferGeometry, type Ray, Vector3 } from "three";
import { MeshBVH, SAH } from "three-mesh-bvh";

/** Covers the rounding of the tree's 32-bit boxes, and of the slab test. */
const PAD_PER_METRE = 2e-7;
/** Triangles overlap by this share, so that no ray slips between two of them. */
const OVERLAP_SHARE = 1e-9;
/** These two stand for 1/0 and for no limit. Larger values would round the other terms of a sum away. */
const LARGEST_INVERSE = 1e8;
const FARTHEST_METRES = 1e6;
const PLANE_FLOATS = 12;
/** Children per node. More makes the tree shallower, and tests more boxes that are missed. */
const NODE_WIDTH = 4;
/** three-mesh-bvh stops at a depth of 40. */
const STACK_SIZE = 41 * NODE_WIDTH;

// V8 compiles a comparison to a jump, and the processor guesses those wrong half of the time.
const larger = (a: number, b: number) => (a + b + Math.abs(a - b)) / 2;
const smaller = (a: number, b: number) => (a + b - Math.abs(a - b)) / 2;
const inverse = (value: number) => (Math.abs(value) > 1 / LARGEST_INVERSE ? 1 / value : LARGEST_INVERSE);

/** A triangle's plane, and the two whose heights are a point's barycentric coordinates (Havel and Herout). */
function writePlanes(corners: Float64Array, from: number, planes: Float64Array, at: number): void {
  const [a, b, c] = [0, 3, 6].map((offset) => new Vector3().fromArray(corners, from + offset));
  const normal = b.sub(a).clone().cross(c.sub(a));
  const across = [c.cross(normal), b.cross(normal).negate()].map((side) => side.divideScalar(normal.lengthSq()));
  for (const [i, plane] of [normal, ...across].entries()) planes.set([...plane, plane.dot(a)], at + 4 * i);
}

interface Node {
  /** Its low corner, then its high one. */
  bounds: Float32Array;
  children: Node[];
  first: number;
  count: number;
}

function rootOf(bvh: MeshBVH): Node {
  const lastAtDepth: Node[] = [];
  bvh.traverse((depth, isLeaf, bounds, first, count) => {
    lastAtDepth[depth] = {
      bounds: new Float32Array(bounds).slice(0, 6),
      children: [],
      first,
      count: isLeaf ? count : 0,
    };
    lastAtDepth[depth - 1]?.children.push(lastAtDepth[depth]);
  });
  return lastAtDepth[0];
}

function areaOf({ bounds: [x, y, z, endX, endY, endZ] }: Node): number {
  return (endX - x) * (endY - y) + (endY - y) * (endZ - z) + (endZ - z) * (endX - x);
}

/** Replaces the largest descendants by their children until there are `NODE_WIDTH`, so that one loop tests them all. */
function widened(node: Node): Node[] {
  let descendants = [node];
  while (descendants.length < NODE_WIDTH) {
    const [largest] = descendants.filter(({ children }) => children.length > 0).sort((a, b) => areaOf(b) - areaOf(a));
    if (!largest) break;
    descendants = descendants.flatMap((each) => (each === largest ? each.children : each));
  }
  return descendants;
}

export class Bvh {
  readonly bvh: MeshBVH;
  /** What the last `nearest` found. */
  distanceMetres = 0;
  /** Per node: its centre, and half of its size. */
  private readonly boxes: Float64Array;
  /** Per node: its first triangle and their count, or its first child and minus theirs. */
  private readonly links: Int32Array;
  /** In the tree's order. */
  private readonly planes: Float64Array;
  private readonly givenIndex: Uint32Array;
  private readonly stack = new Int32Array(STACK_SIZE);
  private readonly stackMetres = new Float64Array(STACK_SIZE);

  constructor(corners: Float64Array) {
    const geometry = new BufferGeometry().setAttribute("position", new BufferAttribute(Float32Array.from(corners), 3));
    this.bvh = new MeshBVH(geometry, { strategy: SAH, targetLeafSize: 2 });
    const [boxes, links]: number[][] = [[], []];
    const nodes = [rootOf(this.bvh)];
    for (const node of nodes) {
      const descendants = node.children.length > 0 ? widened(node) : [];
      links.push(...(descendants.length > 0 ? [nodes.length, -descendants.length] : [node.first, node.count]));
      nodes.push(...descendants);
      const ends = [0, 1, 2].map((axis) => [node.bounds[axis], node.bounds[axis + 3]]);
      boxes.push(...ends.map(([low, high]) => (low + high) / 2));
      boxes.push(...ends.map(([low, high]) => (high - low) / 2 + PAD_PER_METRE * (5 + Math.max(-low, high))));
    }
    this.boxes = Float64Array.from(boxes);
    this.links = Int32Array.from(links);
    const index = geometry.getIndex()?.array ?? [];
    this.givenIndex = new Uint32Array(corners.length / 9).map((_, triangle) => index[3 * triangle] / 3);
    this.planes = new Float64Array(PLANE_FLOATS * this.givenIndex.length);
    for (const [i, given] of this.givenIndex.entries()) writePlanes(corners, 9 * given, this.planes, PLANE_FLOATS * i);
  }

  /** Reports the triangles of every leaf whose box `mayHold` accepts, as it did those of all its ancestors. */
  search(mayHold: (centre: Vector3, halfSize: Vector3) => boolean, each: (triangle: number) => void): void {
    const { boxes, links } = this;
    const [centre, halfSize] = [new Vector3(), new Vector3()];
    const waiting = [0];
    for (let node = waiting.pop(); node !== undefined; node = waiting.pop()) {
      if (!mayHold(centre.fromArray(boxes, 6 * node), halfSize.fromArray(boxes, 6 * node + 3))) continue;
      const link = links[2 * node];
      const count = links[2 * node + 1];
      for (let child = link; child < link - count; child++) waiting.push(child);
      for (let triangle = link; triangle < link + count; triangle++) each(this.givenIndex[triangle]);
    }
  }

  /** The nearest triangle within `farMetres`, or −1. With `each`, every one is reported to it instead. */
  nearest(ray: Ray, farMetres: number, each?: (triangle: number, metres: number) => void): number {
    const { boxes, links, stack, stackMetres, planes } = this;
    const { x, y, z } = ray.origin;
    const { x: alongX, y: alongY, z: alongZ } = ray.direction;
    const perX = inverse(alongX);
    const perY = inverse(alongY);
    const perZ = inverse(alongZ);
    let far = Math.min(farMetres, FARTHEST_METRES);
    let found = -1;
    stack[0] = 0;
    stackMetres[0] = 0;
    for (let waiting = 1; waiting > 0; ) {
      const node = stack[--waiting];
      if (stackMetres[waiting] > far) continue;
      const link = links[2 * node];
      const count = links[2 * node + 1];
      const first = waiting;
      for (let child = link; child < link - count; child++) {
        const at = 6 * child;
        const middleX = (boxes[at] - x) * perX;
        const middleY = (boxes[at + 1] - y) * perY;
        const middleZ = (boxes[at + 2] - z) * perZ;
        const halfX = Math.abs(boxes[at + 3] * perX);
        const halfY = Math.abs(boxes[at + 4] * perY);
        const halfZ = Math.abs(boxes[at + 5] * perZ);
        const enters = larger(larger(middleX - halfX, middleY - halfY), larger(middleZ - halfZ, 0));
        const leaves = smaller(smaller(middleX + halfX, middleY + halfY), middleZ + halfZ);
        stack[waiting] = child;
        stackMetres[waiting] = enters;
        waiting += +(enters <= leaves);
      }
      // The nearest goes on top.
      for (let top = waiting - 1, other = first; other < top; other++) {
        if (stackMetres[other] >= stackMetres[top]) continue;
        const child = stack[other];
        const metres = stackMetres[other];
        stack[other] = stack[top];
        stackMetres[other] = stackMetres[top];
        stack[top] = child;
        stackMetres[top] = metres;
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
        if (
          !(
            +(u >= -OVERLAP_SHARE) &
            +(v >= -OVERLAP_SHARE) &
            +(u + v <= 1 + OVERLAP_SHARE) &
            +(metres >= 0) &
            +(metres <= far)
          )
        )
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
