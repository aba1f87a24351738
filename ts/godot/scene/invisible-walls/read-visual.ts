// Reads what one node draws, whether or not it is visible.
import { compose, IDENTITY } from "../../../acoustics/math/vector.ts";
import { getterCalls, type WatchedGetters } from "../../../bindings/change-watch.ts";
import {
  BaseMaterial3D,
  CPUParticles3D,
  CSGShape3D,
  GeometryInstance3D,
  GPUParticles3D,
  GridMap,
  Mesh,
  MeshInstance3D,
  MultiMesh,
  MultiMeshInstance3D,
  type Node,
  SpriteBase3D,
} from "../../../bindings/generated/godot.ts";
import { native } from "../../../bindings/native.ts";
import type { ThreadPool } from "../../../bindings/thread-pool.ts";
import type { Opaque } from "../../../bindings/values.ts";
import type { VisualCopies, VisualMesh } from "../../../bindings/visual-kernels.ts";
import { CELL_STRIDE, cellPlacer, itemOfCell, storedCellsOf } from "../readers/grid-cells.ts";
import { resultOf, type Task } from "../task-queue.ts";
import { boundsOf } from "./visual-meshes.ts";

const MESH_NODE = getterCalls("get_mesh");
const MULTIMESH_NODE = getterCalls("get_multimesh");
/** Not its buffer, which a renderer may have to get back from the graphics card. */
const MULTIMESH = getterCalls("get_mesh", "get_instance_count", "get_aabb");
const CSG = getterCalls("is_root_shape", "get_meshes");
const GRID = getterCalls(["get", "data"], "get_mesh_library", "get_cell_size", "get_cell_scale");
const BOUNDED_NODE = getterCalls("get_aabb");
const MATRIX_FLOATS = 12;
/** Cells that are placed between looks at the clock. Chosen by hand: more overshoot the frame's budget further. */
const CELLS_PER_STEP = 64;

export type VisualNode = GeometryInstance3D | GridMap;

/** In the node's space. */
export interface VisualPart {
  handle: VisualMesh;
  copies?: VisualCopies;
}

/** Undefined where the node draws something, and will not say where. */
type Parts = VisualPart[] | undefined;

export interface VisualContext {
  threadPool: ThreadPool;
  /** The node is read again when it moves, or the answer to one of these changes. Call it before the first yield. */
  watch(...watched: WatchedGetters[]): void;
  meshOf(resource: Mesh): { handle: VisualMesh; bounds: Float64Array };
}

/** Particles are no part of a wall, and the bounds of rain cover a whole level. */
export function isVisual(node: Node): node is VisualNode {
  return GeometryInstance3D.is(node) ? !GPUParticles3D.is(node) && !CPUParticles3D.is(node) : GridMap.is(node);
}

function partsOfMesh(mesh: unknown, context: VisualContext): Parts {
  return Mesh.is(mesh) ? [{ handle: context.meshOf(mesh).handle }] : [];
}

function partsOfBounds(bounds: Float64Array): Parts {
  const handle = native.makeVisualBox(bounds);
  native.fillVisualBounds(handle);
  return [{ handle }];
}

/** Godot finds a sprite's own bounds a frame late. */
function boundsOfSprite(sprite: SpriteBase3D): Float64Array {
  const rectangle = sprite.get_item_rect();
  const [left, bottom, right, top] = ["position", "end"].flatMap((name) => {
    const corner = native.member(rectangle, name) as Opaque<"Vector2">;
    return ["x", "y"].map((axis) => (native.member(corner, axis) as number) * sprite.get_pixel_size());
  });
  const reach = Math.max(-left, right, -bottom, top);
  const halfWidth = Math.max(-left, right);
  const billboard = sprite.get_billboard_mode();
  if (billboard === BaseMaterial3D.BILLBOARD_FIXED_Y)
    return new Float64Array([-halfWidth, bottom, -halfWidth, halfWidth, top, halfWidth]);
  if (billboard !== BaseMaterial3D.BILLBOARD_DISABLED)
    return new Float64Array([-reach, -reach, -reach, reach, reach, reach]);
  const byAxis = [
    [0, bottom, -left, 0, top, -right],
    [left, 0, -bottom, right, 0, -top],
    [left, bottom, 0, right, top, 0],
  ];
  return new Float64Array(byAxis[sprite.get_axis()]);
}

function readCsg(node: CSGShape3D, context: VisualContext): Parts {
  // Godot builds a new tree at the end of the frame.
  if (node.is_root_shape() && node.get_meshes().length === 0 && node.has_method("_update_shape"))
    node.call("_update_shape");
  context.watch([node, CSG]);
  return node.is_root_shape() ? partsOfMesh(node.get_meshes()[1], context) : [];
}

function* readMultiMesh(node: MultiMeshInstance3D, context: VisualContext): Task<Parts> {
  const multimesh = node.get_multimesh();
  context.watch([node, MULTIMESH_NODE], ...(multimesh ? [[multimesh, MULTIMESH] as WatchedGetters] : []));
  const mesh = multimesh?.get_mesh();
  const count = multimesh?.get_instance_count();
  if (!multimesh || !mesh || !count || multimesh.get_transform_format() !== MultiMesh.TRANSFORM_3D) return [];
  const [rows] = native.borrow(multimesh, "get_buffer", [], [null]);
  const stride = native.bufferLength(rows) / count;
  // With no renderer, Godot forgets instances that were set one at a time.
  if (stride < MATRIX_FLOATS) return undefined;
  const { handle, bounds } = context.meshOf(mesh);
  const copies = yield* resultOf(context.threadPool.start(count, "makeVisualCopiesOfBuffer", rows, stride, bounds));
  return [{ handle, copies }];
}

function* readGridMap(map: GridMap, context: VisualContext): Task<Parts> {
  context.watch([map, GRID]);
  const library = map.get_mesh_library();
  if (!library) return [];
  const [cells, placeOf] = [storedCellsOf(map), cellPlacer(map)];
  const items = new Map(
    Array.from(library.get_item_list(), (item) => {
      const mesh = library.get_item_mesh(item);
      const transform = mesh ? library.get_item_mesh_transform(item) : IDENTITY;
      return [item, { mesh, transform, rows: [] as number[] }];
    }),
  );
  for (let at = 0; at < cells.length; at += CELL_STRIDE) {
    if (at % (CELL_STRIDE * CELLS_PER_STEP) === 0) yield;
    const item = items.get(itemOfCell(cells, at));
    if (!item?.mesh) continue;
    const { basis, origin } = compose(placeOf(cells, at), item.transform);
    const { x, y, z } = basis;
    item.rows.push(x.x, y.x, z.x, origin.x, x.y, y.y, z.y, origin.y, x.z, y.z, z.z, origin.z);
  }
  const parts: VisualPart[] = [];
  for (const { mesh, rows } of items.values()) {
    if (!mesh || rows.length === 0) continue;
    const { handle, bounds } = context.meshOf(mesh);
    const count = rows.length / MATRIX_FLOATS;
    const pending = context.threadPool.start(count, "makeVisualCopies", new Float32Array(rows), MATRIX_FLOATS, bounds);
    parts.push({ handle, copies: yield* resultOf(pending) });
    yield;
  }
  return parts;
}

export function* readVisual(node: VisualNode, context: VisualContext): Task<Parts> {
  if (MeshInstance3D.is(node)) {
    context.watch([node, MESH_NODE]);
    return partsOfMesh(node.get_mesh(), context);
  }
  if (CSGShape3D.is(node)) return readCsg(node, context);
  if (GridMap.is(node)) return yield* readGridMap(node, context);
  if (MultiMeshInstance3D.is(node)) return yield* readMultiMesh(node, context);
  context.watch([node, BOUNDED_NODE]);
  return partsOfBounds(SpriteBase3D.is(node) ? boundsOfSprite(node) : boundsOf(node.get_aabb()));
}
