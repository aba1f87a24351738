// EarshotFootsteps3D: reports a walker's steps as events. Its members and help are at the end.

import { add, scale, subtract, type Vector, vector, ZERO } from "../../acoustics/math/vector.ts";
import type { ClassDeclaration } from "../../bindings/declaration.ts";
import {
  CharacterBody3D,
  CollisionObject3D,
  Engine,
  Node,
  Node3D,
  PhysicsRayQueryParameters3D,
  VariantType,
} from "../../bindings/generated/godot.ts";
import { warnOnce } from "../../bindings/log.ts";
import { native } from "../../bindings/native.ts";
import { extend } from "../../bindings/script-class.ts";
import { type Ground, rowOfStep } from "../../events/footsteps.ts";
import { Foot, quickestStepSeconds, Stride } from "../../events/gait.ts";
import { levelSpace } from "../common/level-space.ts";
import { labelOf, nearestAncestor, ownerOfShape } from "../common/nodes.ts";
import { type EventSystem, events, runningEvents } from "../events/event-system.ts";
import type { Walker } from "../events/footstep-tracker.ts";
import { groundOf } from "../events/surface-names.ts";

/**
 * The ground ray runs from this share of the body's height above the foot to as far below it. Chosen by hand: less
 * misses stairs, and more finds the wrong floor.
 */
const REACH_PER_HEIGHT = 0.25;
/** Keeps a height of 0 from dividing by zero. */
const MIN_HEIGHT_METRES = 0.01;

export class EarshotFootsteps3D extends extend(Node3D) implements Walker {
  event = "footstep";
  body = "";
  height = 1.8;
  own = false;
  grounded = true;
  collision_mask = 2 ** 32 - 1;
  contact_height = 0.12;
  circumstances: Record<string, unknown> = {};
  hasFeet = false;
  private footPaths: string[] = [];
  private contacts: Foot[] = [];
  private gait?: Stride;
  private carried = ZERO;
  private carrier?: CollisionObject3D;
  private steppedAtFrame = -Infinity;

  get feet(): unknown[] {
    return this.footPaths.map((path) => native.typed(path, VariantType.TYPE_NODE_PATH));
  }
  set feet(paths: unknown[]) {
    this.footPaths = paths.map((path) => (typeof path === "string" ? path : ""));
    this.contacts = paths.map(() => new Foot());
    this.hasFeet = paths.length > 0;
    if (Engine.is_editor_hint()) this.update_configuration_warnings();
  }

  /** Two gaits that blend may each call it for one step. */
  step(): void {
    const frame = Engine.get_physics_frames();
    const seconds = (frame - this.steppedAtFrame) / Engine.get_physics_ticks_per_second();
    if (!this.is_inside_tree() || !this.isGrounded() || seconds < quickestStepSeconds(this.heightMetres()) / 2) return;
    this.steppedAtFrame = frame;
    this.hasFeet = true;
    runningEvents()?.footsteps.note(this, this.get_global_position());
  }

  stride(seconds: number): Vector | undefined {
    const eventSystem = runningEvents();
    if (!eventSystem) return undefined;
    this.gait ??= new Stride(eventSystem.random);
    const position = this.get_global_position();
    // A lift or a train that carries it makes no steps.
    if (CharacterBody3D.is(this.carrier))
      this.carried = add(this.carried, scale(this.carrier.get_platform_velocity(), seconds));
    const metres = levelSpace.pointOf(subtract(position, this.carried), eventSystem.running.settings.units_per_metre);
    return this.gait.advance(metres, this.isGrounded(), seconds, this.heightMetres()) ? position : undefined;
  }

  landing(): Vector | undefined {
    const perUnit = 1 / (runningEvents()?.running.settings.units_per_metre ?? 1);
    let landed: Vector | undefined;
    for (const [index, path] of this.footPaths.entries()) {
      const foot = this.get_node_or_null(path);
      if (!Node3D.is(foot)) {
        warnOnce(`${labelOf(this)}: its foot "${path}" is no Node3D. Give it a BoneAttachment3D.`);
        continue;
      }
      const position = foot.get_global_position();
      const metres = this.to_local(position).y * this.get_global_basis().y.y * perUnit;
      if (this.contacts[index].advance(metres, this.contact_height, this.heightMetres())) landed = position;
    }
    return landed && this.isGrounded() ? landed : undefined;
  }

  sound(position: Vector): void {
    const eventSystem = runningEvents();
    if (!eventSystem?.knows(this.event)) return;
    const given = { ...this.circumstances, body: this.body, own: this.own };
    const world = {
      findGround: () => this.groundUnder(position, eventSystem),
      openness: () => eventSystem.opennessOf(position, given),
    };
    const row = rowOfStep(eventSystem.banks.rows, this.event, given, world);
    if (row) eventSystem.report(row, position, given);
  }

  join(): void {
    this.carrier = nearestAncestor(this, CollisionObject3D);
    this.gait = undefined;
    if (this.can_process()) events()?.footsteps.all.add(this);
  }

  leave(): void {
    runningEvents()?.footsteps.all.delete(this);
  }

  _get_configuration_warnings(): string[] {
    const lost = this.is_inside_tree() ? this.footPaths.filter((path) => !Node3D.is(this.get_node_or_null(path))) : [];
    return lost.map((path) => `The foot "${path}" is no Node3D. Give it a BoneAttachment3D.`);
  }

  private heightMetres(): number {
    return Math.max(this.height || 0, MIN_HEIGHT_METRES);
  }

  private isGrounded(): boolean {
    return this.grounded && (!CharacterBody3D.is(this.carrier) || this.carrier.is_on_floor());
  }

  private groundUnder(foot: Vector, { running }: EventSystem): Ground | undefined {
    const reach = REACH_PER_HEIGHT * this.heightMetres() * running.settings.units_per_metre;
    const query = PhysicsRayQueryParameters3D.make();
    query.set_from(add(foot, vector(0, reach, 0)));
    query.set_to(add(foot, vector(0, -reach, 0)));
    query.set_collision_mask(this.collision_mask);
    if (this.carrier) query.set_exclude([this.carrier.get_rid()]);
    const { collider, shape, position } = this.get_world_3d()?.get_direct_space_state()?.intersect_ray(query) ?? {};
    if (!position) return undefined;
    const node = [ownerOfShape(collider, shape as number), collider].find(Node.is);
    return node ? groundOf(node, running.level.materials) : {};
  }
}

export const footstepsDeclaration: ClassDeclaration<EarshotFootsteps3D> = {
  name: "EarshotFootsteps3D",
  doc: "Plays a character's footsteps as events. Put it under the body, at ground level. Steps are timed by the distance walked, by the nodes in `feet`, or by calls of `step`. The sound comes from the first row that matches its `body`, else the object underfoot, else the surface, else from a row that names none of these.",
  properties: {
    event: { type: "StringName", doc: "The event that is emitted for each step." },
    body: {
      type: "String",
      doc: "What kind of creature walks, passed as the circumstance `body`. If a row matches it alone, no ray is cast to find the ground.",
    },
    height: {
      type: "float",
      range: "0.05,10,0.01,or_greater,suffix:m",
      doc: "The character's height, which sets the length and the pace of its steps.",
    },
    own: {
      type: "bool",
      getter: "is_own",
      doc: "Turn it on for the listener's own footsteps. They are then played flat, with no position.",
    },
    grounded: {
      type: "bool",
      getter: "is_grounded",
      doc: "Turn it off while it flies, swims or rides. A `CharacterBody3D` must be on the floor as well.",
    },
    collision_mask: { type: "int", hint: { kind: "physics layers" }, doc: "The physics layers that count as ground." },
    feet: {
      type: { array: "NodePath" },
      doc: "Nodes that move with the animated feet, such as `BoneAttachment3D`. With any, a step is the moment that one comes down, however gaits are blended.",
    },
    contact_height: {
      type: "float",
      range: "0,1,0.001,or_greater,suffix:m",
      doc: "A foot counts as on the ground when it is at most this far above this node.",
    },
    circumstances: {
      type: "Dictionary",
      doc: "Further circumstances for each step. Assign a whole dictionary to change them.",
    },
  },
  methods: {
    step: {
      doc: "Plays a step now. Call it from an animation's method track, for example. After the first call, the distance walked no longer makes steps. Calls that come very close together count as one.",
    },
  },
  overrides: { _get_configuration_warnings: { result: "PackedStringArray" } },
  notifications: {
    [Node.NOTIFICATION_ENTER_TREE]: (walker) => walker.join(),
    [Node.NOTIFICATION_UNPAUSED]: (walker) => walker.join(),
    [Node.NOTIFICATION_EXIT_TREE]: (walker) => walker.leave(),
    [Node.NOTIFICATION_PAUSED]: (walker) => walker.leave(),
  },
};
