import type { Node3D } from "godot";
import type { Box } from "../building/boxes.ts";
import type { Site } from "../building/site.ts";
import type { Xyz } from "../nodes.ts";

export interface Place {
  title: string;
  /** What to do, and what to listen for. It is shown within `bounds`. */
  hint: string;
  bounds: Box;
}

export interface Area extends Place {
  name: string;
  /** Where its key puts the player's feet, and the point that they look at. */
  arrival: { at: Xyz; facing: Xyz };
  /** Places within it that have hints of their own. */
  parts?: Place[];
  isRainy?: boolean;
  build(site: Site): void;
  /** Called when the player arrives by its key. */
  welcome?(world: Node3D): void;
}
