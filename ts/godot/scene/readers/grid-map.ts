// Reads the cells of a GridMap, in sections of 4 × 4 × 4.
import { add, compose, scale, type Transform, vector, ZERO } from "../../../acoustics/math/vector.ts";
import { getterCalls } from "../../../bindings/change-watch.ts";
import { type GridMap, type MeshLibrary, Shape3D, VariantType } from "../../../bindings/generated/godot.ts";
import { native } from "../../../bindings/native.ts";
import { type Collider, differenceOf } from "../collider-entry.ts";
import { isSameMaterial } from "../materials/material-reader.ts";
import type { Task } from "../task-queue.ts";
import { colliderOf, firstDefined, isOnLayers, type ReaderContext } from "./reader-context.ts";
import { isHeardAsDrawn, materialFieldsOf, meshMaterials } from "./visual-geometry.ts";

const GRID = getterCalls(["get", "data"], "get_mesh_library", "get_collision_layer", "get_cell_size", "get_cell_scale");
/** In the stored form a cell is three integers: x and y, then z, then item and orientation, 16 bits each. */
const CELL_STRIDE = 3;
/**
 * A section is 2² cells along each side. Chosen by hand: larger sections make an edit rebuild more, and smaller ones
 * are more bodies to keep.
 */
const SECTION_SHIFT = 2;
/** Cells that are sorted between looks at the clock. Chosen by hand: more overshoot the frame's budget further. */
const CELLS_PER_STEP = 512;

interface ReaderState {
  layout: string;
  items: Map<number, Collider[]>;
  /** Each section's stored cells. */
  cells: Map<number, string>;
}

function* collidersOfItem(map: GridMap, library: MeshLibrary, item: number, context: ReaderContext): Task<Collider[]> {
  const mesh = library.get_item_mesh(item);
  const named = context.inheritedMetadata.materials.ofName(library.get_item_name(item));
  const choices = (mesh ? meshMaterials(mesh, context) : [undefined]).map((choice) => firstDefined(choice, named));
  const materialFields = materialFieldsOf(map, choices, context);
  // Shapes alternate with their transforms.
  const listed = library.get_item_shapes(item);
  if (listed.length === 0) {
    const fitted = mesh && isHeardAsDrawn(map, context) ? yield* context.fittedShapeOf(mesh) : undefined;
    return fitted ? [colliderOf(fitted, library.get_item_mesh_transform(item), materialFields)] : [];
  }
  const { faceMaterials = [materialFields.material], isTagged } = materialFields;
  const isPlain = faceMaterials.every((faceMaterial) => isSameMaterial(faceMaterial, faceMaterials[0]));
  const material = isPlain ? faceMaterials[0] : (firstDefined(named, materialFields.material) ?? null);
  const colliders: Collider[] = [];
  for (const [index, shape] of isOnLayers(map.get_collision_layer(), context.settings) ? listed.entries() : []) {
    const fitted = Shape3D.is(shape) ? yield* context.fittedShapeOf(shape) : undefined;
    if (fitted) colliders.push(colliderOf(fitted, listed[index + 1] as Transform, { material, isTagged }));
  }
  return colliders;
}

function* sectionsOf(stored: Int32Array): Task<Map<number, number[]>> {
  const sections = new Map<number, number[]>();
  for (let at = 0; at < stored.length; at += CELL_STRIDE) {
    const x = (stored[at] & 0xffff) >> SECTION_SHIFT;
    const y = stored[at] >>> (16 + SECTION_SHIFT);
    const key = ((x << 14) | y) * 2 ** 14 + ((stored[at + 1] & 0xffff) >> SECTION_SHIFT);
    const cells = sections.get(key);
    if (cells) cells.push(stored[at], stored[at + 1], stored[at + 2]);
    else sections.set(key, [stored[at], stored[at + 1], stored[at + 2]]);
    if (at % (CELL_STRIDE * CELLS_PER_STEP) === 0) yield;
  }
  return sections;
}

export function* readGridMap(map: GridMap, context: ReaderContext): Task {
  context.watch([map, GRID]);
  const library = map.get_mesh_library();
  const before = context.entry.readerState as ReaderState | undefined;
  context.entry.readerState = undefined;
  if (!library) return;
  const stored = (map.get("data") as { cells: Int32Array }).cells;
  const [size, cellScale] = [map.get_cell_size(), map.get_cell_scale()];
  const corner = map.map_to_local(native.typed(ZERO, VariantType.TYPE_VECTOR3I));
  const readerState: ReaderState = {
    layout: JSON.stringify([size, cellScale, corner]),
    items: new Map(),
    cells: new Map(),
  };
  let isSameLibrary = readerState.layout === before?.layout;
  for (const item of library.get_item_list()) {
    const colliders = yield* collidersOfItem(map, library, item, context);
    isSameLibrary &&= differenceOf(colliders, before?.items.get(item) ?? []) === "nothing";
    readerState.items.set(item, colliders);
    yield;
  }

  const bases: Transform["basis"][] = [];
  const basisOf = (orientation: number) => {
    const { x, y, z } = map.get_basis_with_orthogonal_index(orientation);
    return { x: scale(x, cellScale), y: scale(y, cellScale), z: scale(z, cellScale) };
  };
  for (const [key, cells] of yield* sectionsOf(stored)) {
    readerState.cells.set(key, cells.join());
    const colliders: Collider[] | undefined =
      isSameLibrary && before?.cells.get(key) === readerState.cells.get(key) ? undefined : [];
    for (let at = 0; colliders && at < cells.length; at += CELL_STRIDE) {
      const [x, y, z] = [(cells[at] << 16) >> 16, cells[at] >> 16, (cells[at + 1] << 16) >> 16];
      const orientation = (cells[at + 2] >> 16) & 31;
      bases[orientation] ??= basisOf(orientation);
      const placed = { basis: bases[orientation], origin: add(corner, vector(x * size.x, y * size.y, z * size.z)) };
      for (const collider of readerState.items.get(cells[at + 2] & 0xffff) ?? [])
        colliders.push({ ...collider, transform: compose(placed, collider.transform) });
    }
    context.section(key, colliders);
    yield;
  }
  context.entry.readerState = readerState;
}
