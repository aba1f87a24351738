// Decides which bodies are in the traced world. It leaves out characters, the listener's own body, invisible walls
// and, if asked, furniture.
import type { Body } from "../../acoustics/geometry/body.ts";
import { looksLikeFurniture } from "../../acoustics/geometry/furniture.ts";
import type { GeometrySnapshot } from "../../acoustics/geometry/world.ts";
import type { WorldBuilder } from "../../acoustics/geometry/world-builder.ts";
import { RigidBody3D } from "../../bindings/generated/godot.ts";
import { warnOnce } from "../../bindings/log.ts";
import { native } from "../../bindings/native.ts";
import { SETTINGS } from "../../shared/settings-table.ts";
import { ifAlive, nearestTagged } from "../common/nodes.ts";
import {
  bodyOf,
  type Collider,
  type ColliderEntry,
  differenceOf,
  labelOfEntry,
  type Section,
  solidsOf,
} from "./collider-entry.ts";

const FURNITURE_TAG = "earshot_furniture";

export interface JointLookup {
  /** An even number, the same for all the bodies that are joined. */
  groupOf(entry: ColliderEntry): number;
  isJointed(entry: ColliderEntry): boolean;
}

/** Fixed and tagged bodies always take part. Their numbers are odd, and those of groups that can be left out even. */
export function ownGroupOf(entry: ColliderEntry): number {
  return 2 * entry.number + 1;
}

export class ActiveGeometry {
  /** The entries that have something in the world. */
  size = 0;
  hasFurniture = true;
  /** False while the probe is on. It has the level read only to find the invisible walls, and nothing is built. */
  isTraced = true;
  private listenerGroup = 0;
  /** The entries that can move, and so can carry the listener. */
  private readonly movers = new Set<ColliderEntry>();
  private readonly unclassified = new Set<ColliderEntry>();

  constructor(
    private readonly geometry: WorldBuilder,
    private readonly joints: JointLookup,
    /** Called when a section's colliders have changed, and with no entry when it is gone. */
    private readonly onSectionChange: (section: Section, entry?: ColliderEntry) => void,
  ) {}

  refuse(entry: ColliderEntry): void {
    if (!this.isTraced) return;
    warnOnce(
      `${labelOfEntry(entry)} is left out: it would take the level past ${this.geometry.maxTriangles} triangles. ` +
        `Give it a simpler collider, or raise ${SETTINGS.max_triangles.path}. Later ones that do not fit are left out too.`,
      "triangles",
    );
  }

  setSection(entry: ColliderEntry, key: number, colliders: Collider[]): void {
    const section = entry.sections.get(key);
    if (!section) {
      const made = { colliders, body: undefined, isInWorld: false };
      entry.sections.set(key, made);
      this.onSectionChange(made, entry);
      this.build(entry, made);
      return;
    }
    const difference = entry.isStale ? "shapes" : differenceOf(section.colliders, colliders);
    section.colliders = colliders;
    if (difference === "nothing") return;
    const wasWhole = !section.invisible;
    section.invisible = undefined;
    this.onSectionChange(section, entry);
    if (difference === "shapes" || !wasWhole) this.build(entry, section);
    else if (section.body) this.geometry.setMaterials(section.body, solidsOf(entry, colliders));
  }

  setInvisible(entry: ColliderEntry, section: Section, indices: number[]): void {
    section.invisible = indices.length > 0 ? indices : undefined;
    this.build(entry, section);
  }

  dropSection(entry: ColliderEntry, key: number): void {
    const section = entry.sections.get(key);
    if (!section) return;
    entry.sections.delete(key);
    this.onSectionChange(section);
    if (section.body && section.isInWorld) this.geometry.remove(section.body);
    this.setInWorld(entry, section, false);
  }

  drop(entry: ColliderEntry): void {
    for (const key of entry.sections.keys()) this.dropSection(entry, key);
    this.movers.delete(entry);
    this.unclassified.delete(entry);
  }

  move(entry: ColliderEntry): void {
    const { transform } = entry;
    for (const { body, isInWorld } of entry.sections.values()) {
      if (!body || !transform) continue;
      if (isInWorld) this.geometry.move(body, transform);
      else body.transform = transform;
    }
  }

  setRoom(entry: ColliderEntry, isRoom: boolean): void {
    if (isRoom === (entry.isRoom ?? false)) return;
    entry.isRoom = isRoom;
    this.admitAll(entry);
  }

  admitAll(entry: ColliderEntry): void {
    for (const section of entry.sections.values()) this.admit(entry, section);
  }

  /** `listenerGroup` is left out of the world. */
  snapshot(listenerGroup: number): GeometrySnapshot {
    if (listenerGroup !== this.listenerGroup) {
      this.listenerGroup = listenerGroup;
      for (const entry of this.movers) this.admitAll(entry);
    }
    const snapshot = this.geometry.snapshot();
    // Furniture is recognised by what it touches, so it must be in the world first.
    if (this.unclassified.size === 0 || this.geometry.isBehind) return snapshot;
    for (const entry of this.unclassified) {
      entry.isFurniture = !this.hasFurniture && this.isFurniture(entry, snapshot);
      this.admitAll(entry);
    }
    this.unclassified.clear();
    return this.geometry.snapshot();
  }

  private build(entry: ColliderEntry, section: Section): void {
    const { invisible } = section;
    const colliders = invisible
      ? section.colliders.filter((_, index) => !invisible.includes(index))
      : section.colliders;
    const isOwnGroup = entry.role === "fixed" || colliders.some((collider) => collider.isTagged);
    const replaced = section.isInWorld ? section.body : undefined;
    section.body = bodyOf(entry, colliders, isOwnGroup ? ownGroupOf(entry) : this.joints.groupOf(entry));
    this.setInWorld(entry, section, false);
    if (entry.isFurniture) entry.isFurniture = undefined;
    if (entry.role !== "fixed") this.movers.add(entry);
    if (!this.hasFurniture) this.unclassified.add(entry);
    this.admit(entry, section, replaced);
  }

  private isFurniture(entry: ColliderEntry, { world }: GeometrySnapshot): boolean {
    const tagged = nearestTagged(ifAlive(entry.node), FURNITURE_TAG);
    if (tagged) return Boolean(tagged.get_meta(FURNITURE_TAG));
    if (entry.role !== "fixed") return RigidBody3D.is(entry.node) && !this.joints.isJointed(entry);
    const [section] = entry.sections.values();
    return entry.sections.size === 1 && section.body !== undefined && looksLikeFurniture(native, world, section.body);
  }

  private isLeftOut(entry: ColliderEntry, { group }: Body): boolean {
    const isBareCharacter = entry.role === "character" && group !== ownGroupOf(entry);
    return !entry.isRoom && (group === this.listenerGroup || isBareCharacter || entry.isFurniture === true);
  }

  private admit(entry: ColliderEntry, section: Section, replaced?: Body): void {
    const { body } = section;
    if (!body || !this.isTraced || this.isLeftOut(entry, body)) {
      if (replaced) this.geometry.remove(replaced);
      if (body && section.isInWorld) this.geometry.remove(body);
      this.setInWorld(entry, section, false);
    } else if (!section.isInWorld) {
      if (this.geometry.add(body, replaced)) this.setInWorld(entry, section, true);
      else this.refuse(entry);
    }
  }

  private setInWorld(entry: ColliderEntry, section: Section, isInWorld: boolean): void {
    if (section.isInWorld === isInWorld) return;
    section.isInWorld = isInWorld;
    entry.sectionsInWorld += isInWorld ? 1 : -1;
    if (entry.sectionsInWorld === Number(isInWorld)) this.size += isInWorld ? 1 : -1;
  }
}
