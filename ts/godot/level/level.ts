// Keeps the acoustic geometry in step with the scene tree.
import { looksLikeFurniture } from "../../acoustics/furniture.ts";
import { Geometry, type Stage } from "../../acoustics/geometry.ts";
import { displacement } from "../../acoustics/vector.ts";
import { attempt } from "../bridge/log.ts";
import { native } from "../bridge/native.ts";
import type { InstanceId } from "../bridge/values.ts";
import {
  CollisionPolygon3D,
  CollisionShape3D,
  CSGShape3D,
  type Node,
  PhysicsBody3D,
  RigidBody3D,
} from "../generated/godot.ts";
import { inMetres, nearestAncestor, nearestTagged } from "../nodes.ts";
import type { Settings } from "../settings-table.ts";
import { canCollide, collidersOf, isSameColliders, type Readers } from "./colliders.ts";
import { Forms } from "./forms.ts";
import { Joints } from "./joints.ts";
import { MaterialReader } from "./materials.ts";
import { bodyOf, isTagged, type Member, roleOf } from "./member.ts";

const FURNITURE_TAG = "earshot_furniture";
/** Nothing signals most edits, so this many colliders are read again each tick, in turn. */
const COLLIDERS_CHECKED_PER_TICK = 48;
const RESTED_SECONDS = 2;
const STILL_METRES = 1e-3;

export class Level {
  /** Counts changes to which body carries what. */
  edition = 0;
  private readonly geometry = new Geometry(native);
  private readonly forms = new Forms();
  private readonly joints = new Joints();
  private readonly members = new Map<InstanceId, Member>();
  private readonly unread = new Set<Member>();
  private readonly followed = new Set<Member>();
  private round: Member[] = [];
  /** Large members take the turns of later ticks. */
  private checksOwed = 0;
  private nextNumber = 1;
  private listenerGroup = 0;
  private hasDroppedForms = false;
  private seconds = 0;

  constructor(private settings: Settings) {}

  nodeAdded(node: Node): void {
    this.joints.nodeAdded(node);
    this.rereadOwnerOf(node);
    if (!canCollide(node) || this.members.has(node.get_instance_id())) return;
    const member = { node, role: roleOf(node), number: this.nextNumber++, colliders: [], isInWorld: false };
    this.members.set(node.get_instance_id(), member);
    this.unread.add(member);
  }

  nodeRemoved(node: Node): void {
    this.joints.nodeRemoved(node);
    this.rereadOwnerOf(node);
    const member = canCollide(node) && this.members.get(node.get_instance_id());
    if (!member) return;
    this.withdraw(member);
    this.members.delete(node.get_instance_id());
    this.unread.delete(member);
    this.followed.delete(member);
    member.body = undefined;
    this.hasDroppedForms = true;
  }

  /** The bodies that a source's paths may have to leave out. */
  bodiesAround(node: Node): { carrier: number; housing: number } {
    const member = this.members.get(nearestAncestor(node, PhysicsBody3D)?.get_instance_id() ?? 0);
    if (!member) return { carrier: 0, housing: 0 };
    if (member.role === "fixed") return { carrier: 0, housing: 2 * member.number + 1 };
    return { carrier: this.groupOf(member.node.get_instance_id()), housing: 0 };
  }

  /** Takes in new nodes and moving ones. With `checksAll` it also looks for edits that nothing signals. */
  refresh(settings: Settings, seconds: number, listener: Node | undefined, checksAll: boolean): Stage {
    this.seconds = seconds;
    const rebuilt = this.takeSettings(settings);
    for (const id of this.joints.refresh()) rebuilt.add(this.members.get(id));
    const readers = { forms: this.forms, materials: new MaterialReader(settings.default_material) };
    for (const member of [...this.unread, ...(checksAll ? this.nextInRound() : [])]) {
      attempt(() => this.read(member, readers) && rebuilt.add(member));
    }
    this.unread.clear();
    for (const member of rebuilt) if (member) this.rebuild(member);
    for (const member of this.followed) this.follow(member);

    const listenerGroup = listener ? this.bodiesAround(listener).carrier : 0;
    if (rebuilt.size > 0 || listenerGroup !== this.listenerGroup) {
      this.listenerGroup = listenerGroup;
      this.edition++;
      this.admitBodies();
    }
    if (this.hasDroppedForms && checksAll && this.round.length === 0) this.dropUnusedForms();
    return this.geometry.stage();
  }

  counts(): { bodies: number; pieces: number; triangles: number } {
    return {
      bodies: [...this.members.values()].filter((member) => member.isInWorld).length,
      ...this.geometry.counts(),
    };
  }

  release(): void {
    this.members.clear();
    this.dropUnusedForms();
  }

  private rereadOwnerOf(node: Node): void {
    const isShape = CollisionShape3D.is(node) || CollisionPolygon3D.is(node);
    for (
      let above = isShape || CSGShape3D.is(node) ? node.get_parent() : null;
      above;
      above = CSGShape3D.is(above) ? above.get_parent() : null
    ) {
      const member = this.members.get(above.get_instance_id());
      if (member) this.unread.add(member);
    }
  }

  private takeSettings(settings: Settings): Set<Member | undefined> {
    const before = this.settings;
    this.settings = settings;
    if (settings.default_material !== before.default_material)
      for (const member of this.members.values()) this.unread.add(member);
    const isSame = settings.units_per_metre === before.units_per_metre && settings.furniture === before.furniture;
    return new Set(isSame ? [] : this.members.values());
  }

  private nextInRound(): Member[] {
    if (this.round.length === 0) this.round = [...this.members.values()];
    this.checksOwed = Math.min(this.checksOwed, 0) + COLLIDERS_CHECKED_PER_TICK;
    const due: Member[] = [];
    for (
      let member = this.checksOwed > 0 && this.round.pop();
      member;
      member = this.checksOwed > 0 && this.round.pop()
    ) {
      if (!native.isAlive(member.node) || this.members.get(member.node.get_instance_id()) !== member) continue;
      this.checksOwed -= Math.max(member.colliders.length, 1);
      due.push(member);
    }
    return due;
  }

  /** Returns whether its body must be built anew. */
  private read(member: Member, readers: Readers): boolean {
    const colliders = collidersOf(member.node, readers);
    const { body } = member;
    const hasMoved =
      body && !this.followed.has(member) && displacement(body.transform, this.transformOf(member), 1) > STILL_METRES;
    if (hasMoved) member.movedAtSeconds = this.seconds;
    if (!hasMoved && isSameColliders(colliders, member.colliders)) return false;
    this.hasDroppedForms ||= member.colliders.length > 0;
    member.colliders = colliders;
    return true;
  }

  private transformOf({ node }: Member) {
    return inMetres(node.get_global_transform(), this.settings.units_per_metre);
  }

  /** Tagged bodies always take part, so their own numbers are odd and the groups that can be left out are even. */
  private groupOf(id: InstanceId): number {
    return 2 * (this.members.get(this.joints.leaderOf(id) ?? id)?.number ?? 0);
  }

  private rebuild(member: Member): void {
    this.withdraw(member);
    const isOwnGroup = member.role === "fixed" || isTagged(member);
    member.body = bodyOf(
      member,
      this.transformOf(member),
      isOwnGroup ? 2 * member.number + 1 : this.groupOf(member.node.get_instance_id()),
    );
    member.isFurniture = undefined;
    if (member.body?.movingRadiusMetres === undefined) this.followed.delete(member);
    else this.followed.add(member);
  }

  private follow(member: Member): void {
    const { body } = member;
    if (!body) return;
    const transform = this.transformOf(member);
    if (member.role === "fixed" && displacement(body.transform, transform, 1) > STILL_METRES)
      member.movedAtSeconds = this.seconds;
    if (member.isInWorld) this.geometry.move(body, transform);
    else body.transform = transform;
    if (this.seconds - (member.movedAtSeconds ?? Infinity) < RESTED_SECONDS) return;
    member.movedAtSeconds = undefined;
    this.rebuild(member);
    this.admit(member);
  }

  private withdraw(member: Member): void {
    if (member.body && member.isInWorld) this.geometry.remove(member.body);
    member.isInWorld = false;
  }

  private admit(member: Member): void {
    const { body } = member;
    if (!body || body.group === this.listenerGroup || member.isFurniture) {
      this.withdraw(member);
    } else if (!member.isInWorld) {
      this.geometry.add(body);
      member.isInWorld = true;
    }
  }

  private admitBodies(): void {
    for (const member of this.members.values()) this.admit(member);
    if (this.settings.furniture) return;
    // Furniture is told by what it touches, so it must be in the world first.
    const { world } = this.geometry.stage();
    for (const [id, member] of this.members) {
      if (!member.body || member.isFurniture !== undefined) continue;
      const tagged = nearestTagged(member.node, FURNITURE_TAG);
      if (tagged) member.isFurniture = Boolean(tagged.get_meta(FURNITURE_TAG));
      else if (member.role === "fixed") member.isFurniture = looksLikeFurniture(native, world, member.body);
      else member.isFurniture = RigidBody3D.is(member.node) && this.joints.leaderOf(id) === undefined;
      this.admit(member);
    }
  }

  private dropUnusedForms(): void {
    this.hasDroppedForms = false;
    this.forms.keepOnly(
      new Set([...this.members.values()].flatMap((member) => member.colliders.map((collider) => collider.form))),
    );
  }
}
