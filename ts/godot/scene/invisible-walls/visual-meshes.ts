// The meshes that visuals share. A mesh's triangles are fetched only once a collider needs them, since a renderer may
// have to get them back from the graphics card.
import type { Buffer, Pending } from "../../../acoustics/kernels.ts";
import type { Vector } from "../../../acoustics/math/vector.ts";
import { BoxMesh, Mesh, PlaneMesh } from "../../../bindings/generated/godot.ts";
import { native } from "../../../bindings/native.ts";
import type { ThreadPool } from "../../../bindings/thread-pool.ts";
import type { InstanceId, Opaque } from "../../../bindings/values.ts";
import type { VisualMesh, VisualSurface } from "../../../bindings/visual-kernels.ts";
import { resultOf, type Task } from "../task-queue.ts";

/**
 * A mesh that has changed twice within this time, such as a trail, counts as its bounds until it has been left alone for
 * as long. Chosen by hand: less fetches such meshes more often.
 */
const RESTED_SECONDS = 0.5;
const SURFACE_KEYS = ["vertex_data", "vertex_count", "index_data", "index_count", "primitive", "format", "aabb"];

/** A surface with no indices has no count of them, and gives an empty buffer in its place. */
type StoredSurface = [Buffer, number, Buffer, number | Buffer, number, number, Opaque<"AABB">];

export interface SharedMesh<User> {
  resource: Mesh;
  handle: VisualMesh;
  bounds: Float64Array;
  users: Set<User>;
  isRead: boolean;
  /** Those that have been fetched so far. */
  surfaces: (Pending<VisualSurface> | undefined)[];
  /** Connected to the resource. It must not hold this record: only a garbage collection would free the two. */
  onChanged(): void;
}

export function boundsOf(box: Opaque<"AABB">): Float64Array {
  const [low, high] = [native.member(box, "position") as Vector, native.member(box, "end") as Vector];
  return new Float64Array([low.x, low.y, low.z, high.x, high.y, high.z]);
}

export class VisualMeshes<User> {
  private seconds = 0;
  private readonly known = new Map<InstanceId, SharedMesh<User>>();
  private readonly recentlyChanged = new Map<InstanceId, { seconds: number; isRestless: boolean }>();

  constructor(
    private readonly threadPool: ThreadPool,
    private readonly onChange: (user: User) => void,
  ) {}

  advance(frameSeconds: number): void {
    this.seconds += frameSeconds;
    for (const [id, { seconds, isRestless }] of this.recentlyChanged) {
      if (this.seconds - seconds < RESTED_SECONDS) continue;
      this.recentlyChanged.delete(id);
      const shared = this.known.get(id);
      if (isRestless && shared) this.replace(shared);
    }
  }

  of(resource: Mesh, user: User): SharedMesh<User> {
    const shared = this.known.get(resource.get_instance_id()) ?? this.remember(resource);
    shared.users.add(user);
    return shared;
  }

  release(shared: SharedMesh<User>, user: User): void {
    if (shared.users.delete(user) && shared.users.size === 0) this.forget(shared);
  }

  /** Several tasks may wait for one mesh. */
  *read(shared: SharedMesh<User>): Task {
    const { resource, surfaces } = shared;
    while (!shared.isRead && surfaces.length < resource.get_surface_count()) {
      surfaces.push(this.fetch(shared, surfaces.length));
      yield;
    }
    const made: VisualSurface[] = [];
    for (const surface of surfaces) if (surface) made.push(yield* resultOf(surface));
    if (!shared.isRead) native.setVisualSurfaces(shared.handle, made);
    shared.isRead = true;
  }

  /** The stored form is decoded on another thread, whereas `surface_get_arrays` would hold the frame for that. */
  private fetch(shared: SharedMesh<User>, surface: number): Pending<VisualSurface> | undefined {
    const server = native.singleton("RenderingServer") as object;
    const values = [shared.resource.get_rid(), surface];
    const stored = native.borrow<StoredSurface>(server, "mesh_get_surface", values, SURFACE_KEYS);
    const [vertices, vertexCount, indices, listed, primitive, format, box] = stored;
    if (native.bufferLength(vertices) === 0 || format & Mesh.ARRAY_FLAG_USE_2D_VERTICES) {
      this.giveUpOn(shared);
      return undefined;
    }
    const isStrip = primitive === Mesh.PRIMITIVE_TRIANGLE_STRIP;
    if (!isStrip && primitive !== Mesh.PRIMITIVE_TRIANGLES) return undefined;
    const indexCount = typeof listed === "number" ? listed : 0;
    return this.threadPool.start(
      (indexCount || vertexCount) / (isStrip ? 1 : 3),
      "makeVisualSurface",
      vertices,
      vertexCount,
      indices,
      indexCount,
      Number(isStrip),
      Number((format & Mesh.ARRAY_FLAG_COMPRESS_ATTRIBUTES) !== 0),
      boundsOf(box),
    );
  }

  private giveUpOn(shared: SharedMesh<User>): void {
    native.fillVisualBounds(shared.handle);
    shared.isRead = true;
  }

  /** Its next users get a new one. */
  private forget(shared: SharedMesh<User>): void {
    const id = shared.resource.get_instance_id();
    if (this.known.get(id) !== shared) return;
    this.known.delete(id);
    shared.resource.disconnect("changed", shared.onChanged);
  }

  private noteChange(id: InstanceId): void {
    this.recentlyChanged.set(id, { seconds: this.seconds, isRestless: this.recentlyChanged.has(id) });
    const shared = this.known.get(id);
    if (shared) this.replace(shared);
  }

  private replace(shared: SharedMesh<User>): void {
    this.forget(shared);
    this.giveUpOn(shared);
    for (const user of shared.users) this.onChange(user);
  }

  private remember(resource: Mesh): SharedMesh<User> {
    const id = resource.get_instance_id();
    const bounds = boundsOf(resource.get_aabb());
    const isBox = BoxMesh.is(resource) || PlaneMesh.is(resource);
    const shared: SharedMesh<User> = {
      resource,
      bounds,
      handle: isBox ? native.makeVisualBox(bounds) : native.makeUnreadVisualMesh(bounds),
      users: new Set(),
      isRead: isBox,
      surfaces: [],
      onChanged: () => this.noteChange(id),
    };
    if (this.recentlyChanged.get(id)?.isRestless) this.giveUpOn(shared);
    resource.connect("changed", shared.onChanged);
    this.known.set(id, shared);
    return shared;
  }
}
