// Brings the record of a server body up to date. Call it only for one that is alive, while the physics can be asked.
import { add, apply, compose, IDENTITY, scale, type Transform, turn, unit } from "../../../acoustics/math/vector.ts";
import { ChangeWatch, getterCalls } from "../../../bindings/change-watch.ts";
import {
  Engine,
  PhysicsServer3D,
  PhysicsShapeQueryParameters3D,
  SphereShape3D,
} from "../../../bindings/generated/godot.ts";
import { native } from "../../../bindings/native.ts";
import type { ColliderEntry } from "../collider-entry.ts";
import type { ShapeCache } from "../shape-cache.ts";
import { convertShape } from "./convert-shape.ts";
import { idOfRid, type ServerBody, type ServerShape } from "./server-body.ts";

/**
 * The server does not say whether a shape is disabled, so a sphere of this radius is put at a point of it. Chosen by
 * hand: a larger one meets more other shapes, and a smaller one may miss a shape that the engine has rounded.
 */
const SAMPLE_METRES = 0.1;
/** Where it meets this many things, the shape counts as enabled. */
const MAX_SAMPLE_HITS = 16;
/** The shapes of a body that are looked for in one check. Chosen by hand: each takes about 0.03 ms. */
const SAMPLES_PER_CHECK = 8;

/** Each may be asked only while those before it are unchanged, since it names what they have listed. */
const PARTS = ["body", "shapes", "data"] as const;

export class ServerWatch {
  private readonly watch = new ChangeWatch<string>();
  private readonly sphere = SphereShape3D.make();
  private readonly query = PhysicsShapeQueryParameters3D.make();
  private readonly nextSamples = new Map<ServerBody, number>();

  constructor(private readonly shapeCache: ShapeCache<ColliderEntry>) {
    this.query.set_shape(this.sphere);
  }

  forget(body: ServerBody): void {
    for (const part of PARTS) this.watch.delete(`${body.id} ${part}`);
    this.nextSamples.delete(body);
  }

  /** Returns whether its layers or shapes have changed. */
  update(body: ServerBody, unitsPerMetre: number): boolean {
    const isNew = !this.nextSamples.has(body);
    const changed = isNew ? "body" : PARTS.find((part) => this.watch.hasChanged(`${body.id} ${part}`));
    if (changed) this.describe(body);
    // The physics may not have taken in a body that the game has just made, but it has one that a query has found.
    const hasToggled = (!isNew || body.tag === undefined) && this.sample(body, unitsPerMetre, isNew);
    return changed !== undefined || hasToggled;
  }

  private describe(body: ServerBody): void {
    const { rid, id } = body;
    const server = native.singleton("PhysicsServer3D") as object;
    const rids = Array.from({ length: PhysicsServer3D.body_get_shape_count(rid) }, (_, index) =>
      PhysicsServer3D.body_get_shape(rid, index),
    );
    const ridIds = rids.map(idOfRid);
    const before = body.shapes;
    const hasSameShapes = before.length > 0 && ridIds.join() === before.map(({ ridId }) => ridId).join();
    const keepsData = hasSameShapes && !this.watch.hasChanged(`${id} data`);
    const converted = new Map(keepsData ? before.map((shape) => [shape.ridId, shape.converted]) : []);
    body.layers = PhysicsServer3D.body_get_collision_layer(rid);
    body.shapes = rids.map((shape, index) => {
      const ridId = ridIds[index];
      const own = converted.get(ridId) ?? convertShape(shape, this.shapeCache);
      converted.set(ridId, own);
      const isEnabled = before[index]?.ridId === ridId ? before[index].isEnabled : true;
      return { ridId, converted: own, placed: PhysicsServer3D.body_get_shape_transform(rid, index), isEnabled };
    });
    const calls: Record<(typeof PARTS)[number], [string, ...unknown[]][]> = {
      body: [
        ["body_get_shape_count", rid],
        ["body_get_collision_layer", rid],
        ["body_get_mode", rid],
      ],
      shapes: rids.flatMap((_, index): [string, ...unknown[]][] => [
        ["body_get_shape", rid, index],
        ["body_get_shape_transform", rid, index],
      ]),
      data: rids
        .filter((_, index) => ridIds.indexOf(ridIds[index]) === index)
        .map((shape) => ["shape_get_data", shape]),
    };
    for (const part of keepsData ? PARTS.slice(0, -1) : PARTS)
      this.watch.set(`${id} ${part}`, [[server, getterCalls(...calls[part])]]);
    this.nextSamples.set(body, this.nextSamples.get(body) ?? 0);
  }

  /** Returns whether a shape has been enabled or disabled. */
  private sample(body: ServerBody, unitsPerMetre: number, isNew: boolean): boolean {
    const { shapes } = body;
    const step = Engine.get_physics_frames();
    const first = this.nextSamples.get(body) ?? 0;
    let hasToggled = false;
    this.nextSamples.set(body, first + SAMPLES_PER_CHECK < shapes.length ? first + SAMPLES_PER_CHECK : 0);
    shapes.forEach((shape, index) => {
      if ((index < first || index >= first + SAMPLES_PER_CHECK) && shape.missedInStep === undefined) return;
      const isFound = this.isFound(body, shape, index, SAMPLE_METRES * unitsPerMetre);
      // An edit may reach the queries only with the next step.
      const isDoubted = !isFound && !isNew && shape.isEnabled && step <= (shape.missedInStep ?? step);
      shape.missedInStep = isDoubted ? (shape.missedInStep ?? step) : undefined;
      hasToggled ||= !isDoubted && shape.isEnabled !== isFound;
      if (!isDoubted) shape.isEnabled = isFound;
    });
    return hasToggled;
  }

  private isFound(
    body: ServerBody,
    { converted: { sample }, placed }: ServerShape,
    index: number,
    radius: number,
  ): boolean {
    const space = sample && body.layers !== 0 && PhysicsServer3D.body_get_direct_state(body.rid)?.get_space_state();
    if (!sample || !space) return true;
    const inGame: Transform = compose(body.place.transform, placed);
    if (this.sphere.get_radius() !== Math.fround(radius)) this.sphere.set_radius(radius);
    this.query.set_collision_mask(body.layers);
    // A face is met only from its front, and a mirror turns that round.
    return [1, -1].some((side) => {
      const lift = scale(unit(turn(inGame, sample.normal)), (side * radius) / 2);
      this.query.set_transform({ basis: IDENTITY.basis, origin: add(apply(inGame, sample.point), lift) });
      const hits = space.intersect_shape(this.query, MAX_SAMPLE_HITS);
      return (
        hits.length === MAX_SAMPLE_HITS ||
        hits.some(({ rid, shape }) => shape === index && idOfRid(rid as ServerBody["rid"]) === body.id)
      );
    });
  }
}
