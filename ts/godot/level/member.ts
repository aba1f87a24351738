// One node with colliders, and the part that it plays.
import { extentOf } from "../../acoustics/furniture.ts";
import type { Body, Solid } from "../../acoustics/geometry.ts";
import { compose, distance, type Transform } from "../../acoustics/vector.ts";
import { native } from "../bridge/native.ts";
import { AnimatableBody3D, CharacterBody3D, type Node3D, PhysicalBone3D, RigidBody3D } from "../generated/godot.ts";
import type { Collider } from "./colliders.ts";

export type Role = "fixed" | "mover" | "character";

export interface Member {
  node: Node3D;
  role: Role;
  /** Its own group, for when it is joined to nothing. */
  number: number;
  colliders: Collider[];
  /** Undefined where it has nothing to add to the world. */
  body?: Body;
  /** False while the body is kept out, as furniture or as the listener's carrier. */
  isInWorld: boolean;
  /** When a fixed node last moved. It is followed as a mover until it has rested. */
  movedAtSeconds?: number;
  isFurniture?: boolean;
}

const SMALLEST_MOVER_METRES = 0.3;

export function roleOf(node: Node3D): Role {
  if (CharacterBody3D.is(node) || PhysicalBone3D.is(node)) return "character";
  return AnimatableBody3D.is(node) || RigidBody3D.is(node) ? "mover" : "fixed";
}

export function isTagged(member: Member): boolean {
  return member.colliders.some((collider) => collider.isTagged);
}

export function bodyOf(member: Member, transform: Transform, group: number): Body | undefined {
  const solids = member.colliders.flatMap(({ form, transform: placed, material, isTagged: isChosen }): Solid[] => {
    const takesPart = material && (member.role !== "character" || isChosen);
    return takesPart ? [{ shape: form.shape, transform: compose(placed, form.fit), material }] : [];
  });
  if (solids.length === 0) return undefined;
  if (member.role === "fixed" && member.movedAtSeconds === undefined) return { solids, transform, group };
  const { centre, metres } = extentOf(native, { solids, transform });
  if (member.role === "mover" && metres < SMALLEST_MOVER_METRES && !isTagged(member)) return undefined;
  return { solids, transform, group, movingRadiusMetres: distance(centre, transform.origin) + metres / 2 };
}
