// The record of one node or server body that has geometry: its colliders, its role and its place.

import type { Body, Solid } from "../../acoustics/geometry/body.ts";
import { extentOf } from "../../acoustics/geometry/extent.ts";
import type { Shape } from "../../acoustics/kernels.ts";
import { displacement, distance, dot, subtract, type Transform, type Vector } from "../../acoustics/math/vector.ts";
import {
  AnimatableBody3D,
  CharacterBody3D,
  type Node3D,
  PhysicalBone3D,
  RigidBody3D,
} from "../../bindings/generated/godot.ts";
import { native } from "../../bindings/native.ts";
import type { InstanceId } from "../../bindings/values.ts";
import { DEFAULT_PRESET, PRESETS } from "../../shared/materials.ts";
import { labelOf } from "../common/nodes.ts";
import { isSameMaterial, type MaterialChoice } from "./materials/material-reader.ts";
import type { ServerBody } from "./server-bodies/server-body.ts";
import type { ShapeUser } from "./shape-cache.ts";

export type Role = "fixed" | "mover" | "character";

/** A collider's part in the search for invisible walls. All three kinds count among the level's colliders. */
export type WallCheck = "mayBeInvisible" | "alwaysStays" | "hasOwnMesh";

export interface Collider {
  shape: Shape;
  /** Into the entry's space. */
  transform: Transform;
  material: MaterialChoice;
  /** Takes the place of `material` for the shape's first material indices. */
  faceMaterials?: MaterialChoice[];
  /** True where it or its body has the metadata itself. */
  isTagged: boolean;
  /** Undefined for what is heard as it is drawn, and is no collider of the physics. */
  wallCheck?: WallCheck;
  /** Of a PhysicsBody3D's shape: its owner's id, and its place among that owner's shapes. */
  ownerId?: number;
  indexInOwner?: number;
}

/** A large entry is cut into these, so that an edit rebuilds only one. */
export interface Section {
  colliders: Collider[];
  /** The indices of those that are left out as invisible walls. */
  invisible?: number[];
  /** Undefined where it has nothing to add to the world. */
  body?: Body;
  /** False while the body is kept out, as furniture or as the listener's carrier. */
  isInWorld: boolean;
}

export interface ColliderEntry extends ShapeUser {
  id: InstanceId | string;
  /** It has one of these two. */
  node?: Node3D;
  serverBody?: ServerBody;
  role: Role;
  /** How far it extends from its origin, in units. Infinite where that is not known. */
  reach: number;
  /** Its place in the table of entries. */
  index: number;
  /** From when its node has come until that has been read: the serial that the next body got then. */
  firstSerial?: number;
  sectionsInWorld: number;
  /** Its own group, for when it is joined to nothing. */
  number: number;
  /** Its place among those that show a shift of the origin, or -1. */
  anchorIndex: number;
  /** In the level's metres. Undefined until it has been read. */
  transform?: Transform;
  sections: Map<number, Section>;
  /** What its reader keeps from one reading to the next. */
  readerState?: unknown;
  /** True where its bodies must be built anew even if its colliders are the same. */
  isStale?: boolean;
  /** When a fixed entry last moved. It is followed as a mover until it has rested. */
  movedAtSeconds?: number;
  isFurniture?: boolean;
  /** A character that has carried the listener. Its shapes are read though untagged, since it may be a vehicle. */
  mayBeRoom?: boolean;
  /** It carries the listener, and is hollow round it. */
  isRoom?: boolean;
}

/**
 * A smaller moving body is left out, unless it is tagged. Chosen by hand: less spends time on debris that hardly blocks
 * sound.
 */
export const SMALLEST_MOVER_METRES = 0.3;
/**
 * A larger body does not count as the casing of a source inside it. Chosen by hand: more would take a small room for
 * one. Unlike a solid prop, which may be larger, a casing may be hollow.
 */
const LARGEST_CASING_METRES = 2.5;

/** By the prototype of a class. */
const roles = new WeakMap<object, Role>();

export function roleOf(node: Node3D): Role {
  const prototype = Object.getPrototypeOf(node);
  const known = roles.get(prototype);
  if (known) return known;
  const isCharacter = CharacterBody3D.is(node) || PhysicalBone3D.is(node);
  const role = isCharacter ? "character" : AnimatableBody3D.is(node) || RigidBody3D.is(node) ? "mover" : "fixed";
  roles.set(prototype, role);
  return role;
}

export function labelOfEntry({ node, id }: ColliderEntry): string {
  return node ? labelOf(node) : `The server's ${id}`;
}

export function isFollowed(entry: ColliderEntry): boolean {
  return entry.role !== "fixed" || entry.movedAtSeconds !== undefined;
}

const isTagged = (collider: Collider) => collider.isTagged;
const hasMaterial = (collider: Collider): collider is Collider & Solid => collider.material !== null;

export function solidsOf({ role, mayBeRoom }: ColliderEntry, colliders: Collider[]): Solid[] {
  if (role !== "character" && colliders.every(hasMaterial)) return colliders;
  const takesAll = role !== "character" || (mayBeRoom && !colliders.some(isTagged));
  return colliders
    .filter(
      ({ material, faceMaterials, isTagged: isOwn }) =>
        (material || faceMaterials?.some(Boolean)) && (takesAll || isOwn),
    )
    .map(({ shape, transform, material, faceMaterials }) => {
      if (material) return { shape, transform, material, faceMaterials };
      const padded = Array.from(
        { length: native.materialCount(shape) },
        (_, materialIndex) => faceMaterials?.[materialIndex] ?? null,
      );
      return { shape, transform, material: PRESETS[DEFAULT_PRESET], faceMaterials: padded };
    });
}

export function bodyOf(entry: ColliderEntry, colliders: Collider[], group: number): Body | undefined {
  const { transform } = entry;
  const solids = solidsOf(entry, colliders);
  if (solids.length === 0 || !transform) return undefined;
  if (!isFollowed(entry)) return { solids, transform, group, builderEntry: undefined };
  const { centre, metres } = extentOf(native, { solids, transform });
  if (entry.role === "mover" && metres < SMALLEST_MOVER_METRES && !colliders.some(isTagged)) return undefined;
  return { solids, transform, group, movingRadiusMetres: distance(centre, transform.origin) + metres / 2 };
}

/** Whether it is small, and its bounds hold a point in metres. */
export function isCasingAt(entry: ColliderEntry | undefined, point: Vector): boolean {
  const [section] = entry?.sections.size === 1 ? entry.sections.values() : [];
  if (!section?.body) return false;
  const { centre, halfAxes, metres } = extentOf(native, section.body);
  const offset = subtract(point, centre);
  return (
    metres <= LARGEST_CASING_METRES &&
    halfAxes.every((halfAxis) => Math.abs(dot(offset, halfAxis)) < dot(halfAxis, halfAxis))
  );
}

export function materialsOf({ material, faceMaterials = [] }: Collider): MaterialChoice[] {
  return [material, ...faceMaterials];
}

/** The most that two lists of colliders differ in. All that needs no new triangles counts as materials. */
export function differenceOf(a: Collider[], b: Collider[]): "nothing" | "materials" | "shapes" {
  if (a === b) return "nothing";
  if (a.length !== b.length) return "shapes";
  let difference: "nothing" | "materials" = "nothing";
  for (const [index, one] of a.entries()) {
    const other = b[index];
    const [ones, others] = [materialsOf(one), materialsOf(other)];
    const isSameShape = one.shape === other.shape && !(displacement(one.transform, other.transform, 1) > 0);
    const isSamePart = one.isTagged === other.isTagged && ones.some(Boolean) === others.some(Boolean);
    if (!isSameShape || !isSamePart) return "shapes";
    if (one.wallCheck !== other.wallCheck || one.ownerId !== other.ownerId) difference = "materials";
    if (ones.length !== others.length || !ones.every((choice, at) => isSameMaterial(choice, others[at])))
      difference = "materials";
  }
  return difference;
}
