// Turns a scenario file's geometry into pieces.
import type { JSONPath } from "jsonc-parser";
import { progress } from "../../support/progress.ts";
import { UserError } from "../../support/user-error.ts";
import { MAX_CELLS_ALONG } from "../../ts/shared/constants.ts";
import { DEFAULT_PRESET, type Material } from "../../ts/shared/materials.ts";
import { suggestion } from "../../ts/shared/suggestion.ts";
import type { JsonDocument } from "./document.ts";
import { readMaterials } from "./materials.ts";
import { readObj, woundAsSheets } from "./meshes/mesh-file.ts";
import { cutOut, overlaps, roomSides } from "./rooms.ts";
import type { AuthoredNode, Extent, Piece, PieceGroup, Point } from "./scenario.ts";
import type { RoomEntry, ScenarioFile, VoxelsEntry } from "./schema.ts";

/** Per voxel grid. A round figure that bounds the time to turn it into boxes for the reference. */
const MAX_CELLS = 2_000_000;

export function toYUp([x, y, z]: readonly number[], up: "y" | "z"): Point {
  return up === "y" ? [x, y, z] : [x, z, -y];
}

export class GeometryReader {
  private readonly materials: Map<string, Material>;

  constructor(
    private readonly document: JsonDocument,
    private readonly file: ScenarioFile,
    /** By the names that the file gives them. */
    private readonly meshesRead = new Map<string, Map<string, number[]>>(),
  ) {
    this.materials = readMaterials(document, file);
  }

  pieces(): Piece[] {
    const { geometry } = this.file;
    if (typeof geometry === "string") return this.mesh(geometry, ["geometry"]);
    if (!Array.isArray(geometry)) return [];
    const groups = new Map<string, PieceGroup>();
    return geometry.flatMap((entry, index): Piece[] => {
      const path = ["geometry", index];
      const pieces = this.entry(entry, path);
      const { name, body, hinge } = entry;
      if (name === undefined && (body || hinge))
        this.document.fail(path, "a piece with a body or a hinge needs a name.");
      if (name === undefined) return pieces;
      const group = groups.get(name) ?? { name, isAnimatable: false, hinge: [0, 0, 0] };
      if (body) group.isAnimatable = body === "animatable";
      if (hinge) group.hinge = toYUp(hinge, this.file.up);
      groups.set(name, group);
      return pieces.map((piece) => ({ ...piece, group }));
    });
  }

  authored(): AuthoredNode[] {
    return this.file.authored.map((entry, index): AuthoredNode => {
      if (entry.type === "portal") {
        const centre = toYUp(entry.centre, this.file.up);
        return { kind: "portal", centre, size: [entry.width, entry.height], turnDegrees: entry.turn_degrees };
      }
      const { min, max } = this.extent(entry);
      return {
        kind: "room",
        centre: min.map((value, axis) => (value + max[axis]) / 2) as Point,
        size: min.map((value, axis) => max[axis] - value),
        turnDegrees: 0,
        material: this.material(entry.material ?? DEFAULT_PRESET, ["authored", index, "material"]),
      };
    });
  }

  private entry(entry: Extract<ScenarioFile["geometry"], unknown[]>[number], path: JSONPath): Piece[] {
    const material = this.material(entry.material ?? DEFAULT_PRESET, [...path, "material"]);
    if (entry.type === "box") return [{ kind: "box", ...this.extent(entry), material }];
    if (entry.type === "room") return this.room(entry, path, material);
    if (entry.type === "voxels") return [this.voxels(entry, path, material)];
    return this.mesh(entry.file, [...path, "file"], entry.material === undefined ? undefined : material, entry.up);
  }

  private material(name: string, path: JSONPath, where = ""): Material {
    return (
      this.materials.get(name) ??
      this.document.fail(
        path,
        `"${name}"${where} is no material or preset. ${suggestion(name, [...this.materials.keys()])}`,
      )
    );
  }

  private extent({ min, size }: { min: number[]; size: number[] }): Extent {
    const [a, b] = [min, min.map((value, axis) => value + size[axis])].map((corner) => toYUp(corner, this.file.up));
    return {
      min: a.map((value, axis) => Math.min(value, b[axis])) as Point,
      max: a.map((value, axis) => Math.max(value, b[axis])) as Point,
    };
  }

  private room(entry: RoomEntry, path: JSONPath, roomMaterial: Material): Piece[] {
    const sides = roomSides(this.extent(entry), entry.wall_thickness, (face) => entry.faces[face] !== "none");
    const holes = entry.openings.map((opening) => this.extent(opening));
    const unused = holes.findIndex((hole) => ![...sides.values()].some((side) => overlaps(side, hole)));
    if (unused >= 0) {
      this.document.fail([...path, "openings", unused], "it cuts no side. The sides lie just outside min and size.");
    }
    return [...sides].flatMap(([face, side]) => {
      const name = entry.faces[face];
      const material = name === undefined ? roomMaterial : this.material(name, [...path, "faces", face]);
      const parts = holes.reduce((solids, hole) => solids.flatMap((solid) => cutOut(solid, hole)), [side]);
      return parts.map((part): Piece => ({ kind: "box", ...part, material }));
    });
  }

  private voxels(entry: VoxelsEntry, path: JSONPath, material: Material): Piece {
    const { min, max } = this.extent(entry);
    const counts = max.map((end, axis) => Math.max(1, Math.round((end - min[axis]) / entry.cell))) as Point;
    if (counts[0] * counts[1] * counts[2] > MAX_CELLS || Math.max(...counts) > MAX_CELLS_ALONG)
      this.document.fail(
        [...path, "cell"],
        `it makes ${counts.join(" × ")} cells. A scenario's grid has at most ${MAX_CELLS}, and ${MAX_CELLS_ALONG} along an axis.`,
      );
    const materials = [material];
    const edits = entry.edits.map((edit, index) => {
      const made =
        edit.material === "none" ? undefined : this.material(edit.material, [...path, "edits", index, "material"]);
      if (made && !materials.includes(made)) materials.push(made);
      return {
        ...this.extent(edit),
        shape: edit.shape,
        id: made ? materials.indexOf(made) + 1 : 0,
        atSeconds: edit.at,
      };
    });
    return { kind: "voxels", min, cellMetres: entry.cell, counts, material, materials, edits };
  }

  private mesh(name: string, path: JSONPath, fallback?: Material, up = this.file.up): Piece[] {
    let byMaterial: Map<string, number[]>;
    try {
      byMaterial = this.meshesRead.get(name) ?? readObj(this.document.resolve(name));
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      this.document.fail(path, error.message);
    }
    const unknown = [...byMaterial.keys()].filter((each) => each && !this.materials.has(each));
    if (fallback && unknown.length > 0)
      progress(`In ${name}, the piece's material stands in for ${unknown.map((each) => `"${each}"`).join(", ")}`);
    return [...byMaterial].map(([materialName, given]) => {
      const material =
        this.materials.get(materialName) ??
        fallback ??
        this.material(materialName || DEFAULT_PRESET, path, ` in ${name}`);
      const corners: number[] = [];
      for (let i = 0; i < given.length; i += 3) corners.push(...toYUp(given.slice(i, i + 3), up));
      return { kind: "mesh", corners: woundAsSheets(corners), material };
    });
  }
}
