// Keeps the traced world in step with the EarshotVoxels3D nodes in the tree.

import type { VoxelGrid } from "../../../acoustics/geometry/voxel-grid.ts";
import type { VoxelPieces } from "../../../acoustics/geometry/voxel-pieces.ts";
import type { GeometrySnapshot } from "../../../acoustics/geometry/world.ts";
import { makeWorld } from "../../../acoustics/geometry/world.ts";
import type { Mesh, Pending } from "../../../acoustics/kernels.ts";
import type { Transform } from "../../../acoustics/math/vector.ts";
import type { Node3D } from "../../../bindings/generated/godot.ts";
import { warnOnce } from "../../../bindings/log.ts";
import { native } from "../../../bindings/native.ts";
import type { ThreadPool } from "../../../bindings/thread-pool.ts";
import type { InstanceId } from "../../../bindings/values.ts";
import { levelSpace } from "../../common/level-space.ts";
import { labelOf } from "../../common/nodes.ts";
import type { MaterialReader } from "../materials/material-reader.ts";

export interface VoxelGridNode extends Node3D {
  readonly voxels: VoxelGrid;
  /** From cells to the world, in units. */
  cellsInWorld(): Transform;
  /** Follows edits to its materials. False where it is to be left out. */
  review(materials: MaterialReader): boolean;
}

/**
 * How often a grid's materials and world are checked. Chosen by hand: less follows edits sooner, and resolves its table
 * more often.
 */
const REVIEW_SECONDS = 0.2;
/** No snapshot of the level has it. */
const REVISION_WITHOUT_LEVEL = -1;

/** They may be filled before anything plays. */
export const gridsInTree = new Set<VoxelGridNode>();

export class VoxelGrids {
  private readonly placed = new Map<
    VoxelGridNode,
    { isHeard: boolean; reviewedSeconds: number; preparing?: Pending<Mesh> }
  >();
  private gridsOnly?: { snapshot: GeometrySnapshot; revision: number };

  constructor(
    private readonly voxelPieces: VoxelPieces,
    private readonly threadPool: ThreadPool,
  ) {}

  get size(): number {
    return this.voxelPieces.size;
  }

  /** Takes in their edits and moves. Only the listener's world is heard. */
  follow(materials: MaterialReader, seconds: number, unitsPerMetre: number, listener: Node3D | undefined): void {
    for (const grid of this.placed.keys()) {
      if (!gridsInTree.has(grid) && this.placed.delete(grid)) this.voxelPieces.remove(grid.voxels);
    }
    for (const grid of gridsInTree) {
      const state = this.placed.get(grid) ?? { isHeard: false, reviewedSeconds: -Infinity };
      this.placed.set(grid, state);
      if (seconds - state.reviewedSeconds >= REVIEW_SECONDS) {
        const worldOf = (node: Node3D): InstanceId | undefined => node.get_world_3d()?.get_instance_id();
        state.isHeard = grid.review(materials) && worldOf(grid) === worldOf(listener ?? grid);
        state.reviewedSeconds = seconds;
      }
      if (!state.isHeard) this.voxelPieces.remove(grid.voxels);
      const fresh = state.isHeard ? this.place(grid, unitsPerMetre) : undefined;
      if (fresh && this.threadPool.timing === "realTime")
        state.preparing = this.threadPool.start(Infinity, "prepareEdges", fresh);
      if (state.preparing?.()) state.preparing = undefined;
    }
  }

  /** A world of the grids and nothing else. */
  snapshot(): GeometrySnapshot {
    const { revision, all } = this.voxelPieces;
    if (this.gridsOnly?.revision !== revision)
      this.gridsOnly = {
        revision,
        snapshot: { world: makeWorld(native, all), revision: REVISION_WITHOUT_LEVEL, motionMetres: 0 },
      };
    return this.gridsOnly.snapshot;
  }

  private place(grid: VoxelGridNode, unitsPerMetre: number): Mesh | undefined {
    try {
      return this.voxelPieces.place(grid.voxels, levelSpace.transformOf(grid.cellsInWorld(), unitsPerMetre));
    } catch {
      warnOnce(`${labelOf(grid)} is left out: its transform and cell size leave its cells no usable size.`);
      this.voxelPieces.remove(grid.voxels);
      return undefined;
    }
  }
}
