// The rooms and portals that a game has authored for the classic engine.
import type { Material } from "../../shared/materials.ts";
import type { Transform, Vector } from "../math/vector.ts";

/** Centred on a rigid pose. A portal lies in its own xy plane. */
export interface Box {
  id: number;
  pose: Transform;
  size: Vector;
}
export type AuthoredRoom = Box & { material: Material };
export interface RoomLayout {
  rooms: AuthoredRoom[];
  portals: Box[];
}
