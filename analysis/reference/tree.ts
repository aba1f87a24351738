// three-mesh-bvh's tree, walked without allocating: its own raycast builds several objects for every hit.
import { BufferAttribute, BufferGeometry, type Ray } from "three";
import { MeshBVH, SAH } from "three-mesh-bvh";

/** Covers the rounding of the tree's 32-bit boxes. */
const PAD_PER_METRE = 1e-6;
/** Triangles overlap by this share, so that no ray slips between two of them. */
const OVERLAP = 1e-9;
/** Stands for 1/0 without making 0 × ∞. */
const STEEP = 1e30;

export class Tree {
  readonly bvh: MeshBVH;
  /** What the last `nearest` found. */
  distanceMetres = 0;
  private readonly boxes: Float64Array;
  /** Per node: its first triangle and their count, or its second child and minus one minus its axis. */
  private readonly links: Int32Array;
  /** In the tree's order: a corner and two sides. */
  private readonly triangles: Float64Array;
  private readonly givenIndex: Uint32Array;
  private readonly stack = new Int32Array(128);

  constructor(corners: Float64Array) {
    const geometry = new BufferGeometry().setAttribute("position", new BufferAttribute(Float32Array.from(corners), 3));
    this.bvh = new MeshBVH(geometry, { strategy: SAH, targetLeafSize: 2 });
    const [boxes, links, lastAtDepth]: number[][] = [[], [], []];
    this.bvh.traverse((depth, isLeaf, bounds, offsetOrAxis, count) => {
      const node = links.length / 2;
      // The second child is the last to write here; the first one directly follows its parent.
      if (depth > 0) links[2 * lastAtDepth[depth - 1]] = node;
      lastAtDepth[depth] = node;
      links.push(offsetOrAxis, isLeaf ? count : -1 - offsetOrAxis);
      for (const [i, value] of new Float32Array(bounds).entries()) {
        boxes.push(value + (i < 3 ? -1 : 1) * PAD_PER_METRE * (1 + Math.abs(value)));
      }
    });
    this.boxes = Float64Array.from(boxes);
    this.links = Int32Array.from(links);
    const index = geometry.getIndex()?.array ?? [];
    this.givenIndex = new Uint32Array(corners.length / 9).map((_, triangle) => index[3 * triangle] / 3);
    this.triangles = corners.map((_, i) => {
      const first = 9 * this.givenIndex[Math.floor(i / 9)];
      return corners[first + (i % 9)] - (i % 9 < 3 ? 0 : corners[first + (i % 3)]);
    });
  }

  /** The nearest triangle within `farMetres`, or −1. With `each`, every one is reported to it instead. */
  nearest(ray: Ray, farMetres: number, each?: (triangle: number, metres: number) => void): number {
    const { boxes, links, stack } = this;
    const { x, y, z } = ray.origin;
    const { direction } = ray;
    const perX = direction.x === 0 ? STEEP : 1 / direction.x;
    const perY = direction.y === 0 ? STEEP : 1 / direction.y;
    const perZ = direction.z === 0 ? STEEP : 1 / direction.z;
    const nearX = perX < 0 ? 3 : 0;
    const nearY = perY < 0 ? 4 : 1;
    const nearZ = perZ < 0 ? 5 : 2;
    const backwardAxes = (perX < 0 ? 1 : 0) | (perY < 0 ? 2 : 0) | (perZ < 0 ? 4 : 0);
    let far = farMetres;
    let found = -1;
    stack[0] = 0;
    for (let waiting = 1; waiting > 0; ) {
      const node = stack[--waiting];
      const at = 6 * node;
      let enters = (boxes[at + nearX] - x) * perX;
      let leaves = (boxes[at + 3 - nearX] - x) * perX;
      const entersY = (boxes[at + nearY] - y) * perY;
      const leavesY = (boxes[at + 5 - nearY] - y) * perY;
      const entersZ = (boxes[at + nearZ] - z) * perZ;
      const leavesZ = (boxes[at + 7 - nearZ] - z) * perZ;
      if (entersY > enters) enters = entersY;
      if (entersZ > enters) enters = entersZ;
      if (leavesY < leaves) leaves = leavesY;
      if (leavesZ < leaves) leaves = leavesZ;
      if (enters > leaves || leaves < 0 || enters > far) continue;
      const link = links[2 * node];
      const count = links[2 * node + 1];
      if (count < 0) {
        const isBackward = (backwardAxes >> (-1 - count)) & 1;
        stack[waiting++] = isBackward ? node + 1 : link;
        stack[waiting++] = isBackward ? link : node + 1;
      }
      for (let triangle = link; triangle < link + count; triangle++) {
        const metres = this.meet(ray, 9 * triangle);
        if (!(metres >= 0 && metres <= far)) continue;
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

  /** Möller and Trumbore. Negative for a miss. */
  private meet({ origin, direction: d }: Ray, at: number): number {
    const t = this.triangles;
    const px = d.y * t[at + 8] - d.z * t[at + 7];
    const py = d.z * t[at + 6] - d.x * t[at + 8];
    const pz = d.x * t[at + 7] - d.y * t[at + 6];
    const scale = 1 / (t[at + 3] * px + t[at + 4] * py + t[at + 5] * pz);
    const sx = origin.x - t[at];
    const sy = origin.y - t[at + 1];
    const sz = origin.z - t[at + 2];
    const u = (sx * px + sy * py + sz * pz) * scale;
    if (!(u >= -OVERLAP && u <= 1 + OVERLAP)) return -1;
    const qx = sy * t[at + 5] - sz * t[at + 4];
    const qy = sz * t[at + 3] - sx * t[at + 5];
    const qz = sx * t[at + 4] - sy * t[at + 3];
    const v = (d.x * qx + d.y * qy + d.z * qz) * scale;
    if (!(v >= -OVERLAP && u + v <= 1 + OVERLAP)) return -1;
    return (t[at + 6] * qx + t[at + 7] * qy + t[at + 8] * qz) * scale;
  }
}
