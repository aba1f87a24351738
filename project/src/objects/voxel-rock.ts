// Rock that can be dug. One array of cells feeds the picture, the collision and Earshot's grid.
import {
  ArrayMesh,
  BaseMaterial3D,
  CollisionShape3D,
  ConcavePolygonShape3D,
  EarshotVoxels3D,
  Mesh,
  MeshInstance3D,
  PackedColorArray,
  PackedVector3Array,
  register,
  StandardMaterial3D,
  StaticBody3D,
  Vector3,
  Vector3i,
} from "godot";
import { type Box, grown, hashNoise, overlaps } from "../building/boxes.ts";
import { add, make, type Xyz } from "../nodes.ts";
import { type Cells, openFacesOf } from "./voxel-mesh.ts";

export const CELL_METRES = 0.5;
export const [AIR, ROCK, TURF] = [0, 1, 2];
const CHUNK_CELLS = 8;

interface Chunk {
  cells: Box;
  drawn: MeshInstance3D;
  collider: CollisionShape3D;
}

export class VoxelRock extends StaticBody3D implements Cells {
  size: Xyz = [0, 0, 0];
  /** x runs fastest, then y, as Earshot takes them. */
  cells: Uint8Array = new Uint8Array();
  private readonly chunks: Chunk[] = [];
  private acousticGrid!: EarshotVoxels3D;

  override _ready(): void {
    const [width, height, depth] = this.size;
    // Sound meets the grid, and so must not meet these colliders too.
    this.set_meta("earshot_material", "none");
    this.set_meta("earshot_surface", "rock");
    this.acousticGrid = make(new EarshotVoxels3D(), {
      cell_size: Vector3.ONE.mul(CELL_METRES),
      table: ["rock", "rock", "grass"],
    });
    this.acousticGrid.set_meta("earshot_material", "rock");
    this.acousticGrid.upload(new Vector3i(width, height, depth), this.cells);
    this.add_child(this.acousticGrid);

    const material_override = make(new StandardMaterial3D(), {
      vertex_color_use_as_albedo: true,
      diffuse_mode: BaseMaterial3D.DIFFUSE_LAMBERT,
      specular_mode: BaseMaterial3D.SPECULAR_DISABLED,
    });
    for (let z = 0; z < depth; z += CHUNK_CELLS)
      for (let x = 0; x < width; x += CHUNK_CELLS)
        this.chunks.push({
          cells: [x, 0, z, x + CHUNK_CELLS, height, z + CHUNK_CELLS],
          drawn: add(this, new MeshInstance3D(), { material_override }),
          collider: add(this, new CollisionShape3D()),
        });
    for (const chunk of this.chunks) this.rebuild(chunk);
  }

  isSolid(x: number, y: number, z: number): boolean {
    const size = this.size;
    if (y < 0) return true;
    return (
      x >= 0 &&
      z >= 0 &&
      x < size[0] &&
      y < size[1] &&
      z < size[2] &&
      this.cells[x + size[0] * (y + size[1] * z)] !== AIR
    );
  }

  colorOf(x: number, y: number, z: number): Xyz {
    const light = 0.8 + 0.3 * hashNoise(x, y, z);
    if (this.cells[this.indexOf(x, y, z)] === TURF) return [0.13 * light, 0.3 * light, 0.07 * light];
    const stratum = 0.04 * Math.sin(y * 1.3 + x * 0.15);
    return [(0.33 + stratum) * light, 0.27 * light, (0.26 - stratum) * light];
  }

  dig(at: Vector3, radiusMetres: number): void {
    const { x: cx, y: cy, z: cz } = this.to_local(at).div(CELL_METRES);
    const radius = radiusMetres / CELL_METRES;
    const reach = grown([cx, cy, cz, cx, cy, cz], [radius + 1, radius + 1, radius + 1]);
    for (let z = Math.floor(reach[2]); z < reach[5]; z++)
      for (let y = Math.max(0, Math.floor(reach[1])); y < reach[4]; y++)
        for (let x = Math.floor(reach[0]); x < reach[3]; x++) {
          if (!this.isSolid(x, y, z) || Math.hypot(x + 0.5 - cx, y + 0.5 - cy, z + 0.5 - cz) > radius) continue;
          this.cells[this.indexOf(x, y, z)] = AIR;
          this.acousticGrid.set_cell(new Vector3i(x, y, z), AIR);
        }
    for (const chunk of this.chunks) if (overlaps(chunk.cells, reach)) this.rebuild(chunk);
  }

  private indexOf(x: number, y: number, z: number): number {
    return x + this.size[0] * (y + this.size[1] * z);
  }

  private rebuild({ cells, drawn, collider }: Chunk): void {
    const { corners, normals, colors } = openFacesOf(this, cells);
    if (corners.length === 0) {
      drawn.mesh = null;
      collider.shape = null;
      return;
    }
    const points = PackedVector3Array.from_floats(new Float32Array(corners.map((cell) => cell * CELL_METRES)));
    const arrays = new Array(Mesh.ARRAY_MAX).fill(null);
    arrays[Mesh.ARRAY_VERTEX] = points;
    arrays[Mesh.ARRAY_NORMAL] = PackedVector3Array.from_floats(new Float32Array(normals));
    arrays[Mesh.ARRAY_COLOR] = PackedColorArray.from_floats(new Float32Array(colors));
    const mesh = new ArrayMesh();
    mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays);
    drawn.mesh = mesh;
    const shape = new ConcavePolygonShape3D();
    shape.set_faces(points);
    collider.shape = shape;
  }
}
register(VoxelRock);
