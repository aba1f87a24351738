// Reads the cells of a GridMap, in sections of 4 × 4 × 4.
import { compose, type Transform } from "../../../acoustics/math/vector.ts";
import { getterCalls } from "../../../bindings/change-watch.ts";
import { type GridMap, type MeshLibrary, Shape3D } from "../../../bindings/generated/godot.ts";
import { type Collider, differenceOf } from "../collider-entry.ts";
import { isSameMaterial } from "../materials/material-reader.ts";
import type { Task } from "../task-queue.ts";
import { CELL_STRIDE, cellPlacer, firstCentreOf, itemOfCell, storedCellsOf } from "./grid-cells.ts";
import {
  colliderOf,
  firstDefined,
  hasMaterial,
  isOnLayers,
  type ReaderContext,
  wallCheckOf,
} from "./reader-context.ts";
import { isHeardAsDrawn, materialFieldsOf, meshMaterials } from "./visual-geometry.ts";

const GRID = getterCalls(["get", "data"], "get_mesh_library", "get_collision_layer", "get_cell_size", "get_cell_scale");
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
    if (!Shape3D.is(shape)) continue;
    const fitted = yield* context.fittedShapeOf(shape);
    const wallCheck = mesh ? "hasOwnMesh" : wallCheckOf(shape, named !== undefined || hasMaterial(map, context));
    if (fitted) colliders.push(colliderOf(fitted, listed[index + 1] as Transform, { material, isTagged, wallCheck }));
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
  const stored = storedCellsOf(map);
  const readerState: ReaderState = {
    layout: JSON.stringify([map.get_cell_size(), map.get_cell_scale(), firstCentreOf(map)]),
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

  const placeOf = cellPlacer(map);
  for (const [key, cells] of yield* sectionsOf(stored)) {
    readerState.cells.set(key, cells.join());
    const colliders: Collider[] | undefined =
      isSameLibrary && before?.cells.get(key) === readerState.cells.get(key) ? undefined : [];
    for (let at = 0; colliders && at < cells.length; at += CELL_STRIDE) {
      const placed = placeOf(cells, at);
      for (const collider of readerState.items.get(itemOfCell(cells, at)) ?? [])
        colliders.push({ ...collider, transform: compose(placed, collider.transform) });
    }
    context.section(key, colliders);
    yield;
  }
  context.entry.readerState = readerState;
}
