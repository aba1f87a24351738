// The members and help of EarshotVoxels3D.
import type { ClassDeclaration, ParameterDeclaration } from "../../bindings/declaration.ts";
import { GodotObject, Node } from "../../bindings/generated/godot.ts";
import { gridsInTree } from "../scene/voxels/voxel-grids.ts";
import type { EarshotVoxels3D } from "./voxels.ts";

const size: ParameterDeclaration = { name: "size", type: "Vector3i" };
const cell: ParameterDeclaration = { name: "cell", type: "Vector3i" };
const value: ParameterDeclaration = { name: "value", type: "Variant" };
const cells: ParameterDeclaration = { name: "cells", type: "Variant" };
const box: ParameterDeclaration[] = [{ name: "from", type: "Vector3i" }, size];
const sphere: ParameterDeclaration[] = [
  { name: "center", type: "Vector3" },
  { name: "radius", type: "float" },
];
const COUNTS = "Returns how many cells have changed.";

export const voxelsDeclaration: ClassDeclaration<EarshotVoxels3D> = {
  name: "EarshotVoxels3D",
  doc: "A voxel grid that blocks and reflects sound like the rest of the level. It draws nothing and has no collider. A cell holds an id or a Color, and 0 is air. Cell (0, 0, 0) has its low corner at the node's origin. The cells are not saved with the scene.",
  properties: {
    cell_size: {
      type: "Vector3",
      range: "0.01,10,0.01,or_greater,suffix:m",
      doc: "The sides of one cell, before the node's transform.",
    },
    table: {
      type: "Variant",
      isOpaque: true,
      doc: "The game's own table of blocks: an Array, by id, or a Dictionary, by id or Color. An entry is a preset's name, an `EarshotMaterial`, or a Dictionary or object with any of `earshot_material`, `name`, `id` and `color`. Cells that no entry stands for take entry 0. Assign it again after editing it.",
    },
  },
  methods: {
    create: {
      parameters: [size, { ...value, default: 0 }],
      result: "bool",
      doc: "Replaces the grid by one whose cells all hold `value`. False, with an error, where it is refused.",
    },
    upload: {
      parameters: [size, cells],
      result: "bool",
      doc: "Replaces the grid by a PackedByteArray, a PackedInt32Array or a PackedColorArray, in which x runs fastest, then y. False, with an error, where it is refused.",
    },
    clear: { doc: "Removes all the cells." },
    upload_box: { parameters: [...box, cells], result: "int", doc: `As \`upload\`, into a box of the grid. ${COUNTS}` },
    fill_box: { parameters: [...box, value], result: "int", doc: `What lies beyond the grid is left out. ${COUNTS}` },
    carve_box: { parameters: box, result: "int", doc: `Fills a box with air. ${COUNTS}` },
    fill_sphere: {
      parameters: [...sphere, value],
      result: "int",
      doc: `Fills the cells whose centres lie in a sphere, given in global coordinates. ${COUNTS}`,
    },
    carve_sphere: { parameters: sphere, result: "int", doc: `Fills such a sphere with air. ${COUNTS}` },
    set_cell: {
      parameters: [cell, value],
      doc: "Sets one cell. For many cells, the box and sphere methods are far faster.",
    },
    get_cell: {
      parameters: [cell],
      result: "int",
      isConst: true,
      doc: "Returns the cell's id, or its `Color.to_rgba32`. It is 0 outside the grid.",
    },
    get_cell_at: {
      parameters: [{ name: "position", type: "Vector3" }],
      result: "Vector3i",
      isConst: true,
      doc: "The cell that holds a global position.",
    },
    get_entry: {
      parameters: [value],
      result: "int",
      isConst: true,
      doc: "The index in the table that sound uses for such a cell, or -1 for air. In a Dictionary, the key 0 counts as the first.",
    },
    get_size: {
      result: "Vector3i",
      isConst: true,
      doc: "Returns the grid's size in cells, or zero while there is no grid.",
    },
  },
  notifications: {
    [Node.NOTIFICATION_ENTER_TREE]: (grid) => gridsInTree.add(grid),
    [Node.NOTIFICATION_EXIT_TREE]: (grid) => gridsInTree.delete(grid),
    [GodotObject.NOTIFICATION_PREDELETE]: (grid) => grid.clear(),
  },
};
