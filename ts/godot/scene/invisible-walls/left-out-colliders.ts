// The colliders that are left out as invisible walls, so that they can be found from a shape that a physics ray has met.
import { distance, STILL_METRES, type Vector } from "../../../acoustics/math/vector.ts";
import { GridMap, type Node, PhysicsBody3D, PhysicsServer3D } from "../../../bindings/generated/godot.ts";
import type { Opaque } from "../../../bindings/values.ts";
import type { Collider } from "../collider-entry.ts";
import type { CountedCollider } from "./collider-census.ts";

const colliderOf = ({ section, index }: CountedCollider): Collider => section.colliders[index];

/** Spreads a map's cells over many buckets. Points within rounding of each other are at most one bucket apart. */
const bucketOfCell = ({ x, y, z }: Vector) => Math.round(x + 7 * y + 31 * z);

export class LeftOutColliders {
  /** Counts the changes. */
  revision = 0;
  private readonly keys = new Map<CountedCollider, string>();
  private readonly buckets = new Map<string, Set<CountedCollider>>();

  get size(): number {
    return this.keys.size;
  }

  [Symbol.iterator](): Iterator<CountedCollider> {
    return this.keys.keys();
  }

  has(collider: CountedCollider): boolean {
    return this.keys.has(collider);
  }

  add(collider: CountedCollider): void {
    const { ownerId, transform } = colliderOf(collider);
    const key = `${collider.entry.id} ${ownerId ?? bucketOfCell(transform.origin)}`;
    this.keys.set(collider, key);
    this.buckets.set(key, (this.buckets.get(key) ?? new Set()).add(collider));
    this.revision++;
  }

  delete(collider: CountedCollider): void {
    const key = this.keys.get(collider);
    if (key === undefined) return;
    this.keys.delete(collider);
    const bucket = this.buckets.get(key);
    if (bucket?.delete(collider) && bucket.size === 0) this.buckets.delete(key);
    this.revision++;
  }

  /** `shape` is its index in the physics server's `body`. */
  hasShape(node: Node, shape: number, body: Opaque<"RID">): boolean {
    if (this.size === 0) return false;
    const inBucket = (bucket: number) =>
      [...(this.buckets.get(`${node.get_instance_id()} ${bucket}`) ?? [])].map(colliderOf);
    if (PhysicsBody3D.is(node)) {
      const ownerId = node.shape_find_owner(shape);
      return inBucket(ownerId).some(
        ({ indexInOwner }) => indexInOwner === shape - node.shape_owner_get_shape_index(ownerId, 0),
      );
    }
    if (!GridMap.is(node)) return false;
    // It does not say which cell a shape is of.
    const { origin } = PhysicsServer3D.body_get_shape_transform(body, shape);
    return [-1, 0, 1]
      .flatMap((step) => inBucket(bucketOfCell(origin) + step))
      .some(({ transform }) => distance(transform.origin, origin) < STILL_METRES);
  }
}
