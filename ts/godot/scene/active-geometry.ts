// Decides which of the members' bodies are in the world, and keeps them there.
import type { Body } from "../../acoustics/geometry/body.ts";
import { looksLikeFurniture } from "../../acoustics/geometry/furniture.ts";
import type { GeometrySnapshot } from "../../acoustics/geometry/world.ts";
import type { WorldBuilder } from "../../acoustics/geometry/world-builder.ts";
import { RigidBody3D } from "../../bindings/generated/godot.ts";
import { warnOnce } from "../../bindings/log.ts";
import { native } from "../../bindings/native.ts";
import { SETTINGS } from "../../shared/settings-table.ts";
import { nearestTagged } from "../common/nodes.ts";
import {
  bodyOf,
  type Collider,
  differenceOf,
  labelOfMember,
  type Member,
  type Section,
  solidsOf,
} from "./collider-entry.ts";

const FURNITURE_TAG = "earshot_furniture";

export interface Kinship {
  /** An even number, the same for all the bodies that are joined. */
  groupOf(member: Member): number;
  isJointed(member: Member): boolean;
}

/** Fixed and tagged bodies always take part. Their numbers are odd, and those of groups that can be left out even. */
export function ownGroupOf(member: Member): number {
  return 2 * member.number + 1;
}

function hasSectionInWorld(member: Member): boolean {
  for (const section of member.sections.values()) if (section.isInWorld) return true;
  return false;
}

export class Cast {
  hasFurniture = true;
  private listenerGroup = 0;
  private readonly present = new Set<Member>();
  /** The members that can be the listener's carrier. */
  private readonly movers = new Set<Member>();
  private readonly unjudged = new Set<Member>();

  constructor(
    private readonly geometry: WorldBuilder,
    private readonly kinship: Kinship,
  ) {}

  get size(): number {
    return this.present.size;
  }

  refuse(member: Member): void {
    warnOnce(
      `${labelOfMember(member)} is left out: it would take the level past ${this.geometry.maxTriangles} triangles. ` +
        `Give it a simpler collider, or raise ${SETTINGS.max_triangles.path}. Later ones that do not fit are left out too.`,
      "triangles",
    );
  }

  setSection(member: Member, key: number, colliders: Collider[]): void {
    const section = member.sections.get(key) ?? { colliders: [], isInWorld: false };
    const difference = member.isStale ? "shapes" : differenceOf(section.colliders, colliders);
    section.colliders = colliders;
    member.sections.set(key, section);
    if (difference === "materials" && section.body)
      this.geometry.setMaterials(section.body, solidsOf(member, colliders));
    if (difference !== "shapes") return;
    const isOwnGroup = member.role === "fixed" || colliders.some((collider) => collider.isTagged);
    const replaced = section.isInWorld ? section.body : undefined;
    section.body = bodyOf(member, colliders, isOwnGroup ? ownGroupOf(member) : this.kinship.groupOf(member));
    section.isInWorld = false;
    member.isFurniture = undefined;
    if (member.role !== "fixed") this.movers.add(member);
    if (!this.hasFurniture) this.unjudged.add(member);
    this.admit(member, section, replaced);
  }

  dropSection(member: Member, key: number): void {
    const section = member.sections.get(key);
    if (!section) return;
    member.sections.delete(key);
    this.admit(member, { ...section, body: undefined }, section.isInWorld ? section.body : undefined);
  }

  drop(member: Member): void {
    for (const key of [...member.sections.keys()]) this.dropSection(member, key);
    this.movers.delete(member);
    this.unjudged.delete(member);
  }

  move(member: Member): void {
    const { transform } = member;
    for (const { body, isInWorld } of member.sections.values()) {
      if (!body || !transform) continue;
      if (isInWorld) this.geometry.move(body, transform);
      else body.transform = transform;
    }
  }

  setRoom(member: Member, isRoom: boolean): void {
    if (isRoom === (member.isRoom ?? false)) return;
    member.isRoom = isRoom;
    this.admitAll(member);
  }

  /** `listenerGroup` is left out of the world. */
  stage(listenerGroup: number): GeometrySnapshot {
    if (listenerGroup !== this.listenerGroup) {
      this.listenerGroup = listenerGroup;
      for (const member of this.movers) this.admitAll(member);
    }
    const stage = this.geometry.snapshot();
    // Furniture is told by what it touches, so it must be in the world first.
    if (this.unjudged.size === 0 || this.geometry.isBehind) return stage;
    for (const member of this.unjudged) {
      member.isFurniture = !this.hasFurniture && this.isFurniture(member, stage);
      this.admitAll(member);
    }
    this.unjudged.clear();
    return this.geometry.snapshot();
  }

  private isFurniture(member: Member, { world }: GeometrySnapshot): boolean {
    const tagged = nearestTagged(member.node ?? null, FURNITURE_TAG);
    if (tagged) return Boolean(tagged.get_meta(FURNITURE_TAG));
    if (member.role !== "fixed") return RigidBody3D.is(member.node) && !this.kinship.isJointed(member);
    const [section] = member.sections.values();
    return member.sections.size === 1 && section.body !== undefined && looksLikeFurniture(native, world, section.body);
  }

  private isLeftOut(member: Member, { group }: Body): boolean {
    const isBareCharacter = member.role === "character" && group !== ownGroupOf(member);
    return !member.isRoom && (group === this.listenerGroup || isBareCharacter || member.isFurniture === true);
  }

  private admitAll(member: Member): void {
    for (const section of member.sections.values()) this.admit(member, section);
  }

  private admit(member: Member, section: Section, replaced?: Body): void {
    const { body } = section;
    if (!body || this.isLeftOut(member, body)) {
      if (replaced) this.geometry.remove(replaced);
      if (body && section.isInWorld) this.geometry.remove(body);
      section.isInWorld = false;
    } else if (!section.isInWorld) {
      section.isInWorld = this.geometry.add(body, replaced);
      if (!section.isInWorld) this.refuse(member);
    }
    if (section.isInWorld) this.present.add(member);
    else if (!hasSectionInWorld(member)) this.present.delete(member);
  }
}
