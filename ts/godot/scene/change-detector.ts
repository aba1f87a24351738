// Reads members into the cast, and watches them for the edits and moves that Godot does not signal.
import { displacement, STILL_METRES } from "../../acoustics/math/vector.ts";
import { type Probe, Watch } from "../../bindings/change-watch.ts";
import { warnOnce } from "../../bindings/log.ts";
import type { Workshop } from "../../bindings/thread-pool.ts";
import type { InstanceId } from "../../bindings/values.ts";
import type { Settings } from "../../shared/settings-table.ts";
import { inMetres } from "../common/nodes.ts";
import type { Cast } from "./active-geometry.ts";
import { isFollowed, labelOfMember, type Member } from "./collider-entry.ts";
import type { Heritage } from "./inherited-metadata.ts";
import { motionOf, readColliders, transformOf } from "./readers/read-colliders.ts";
import type { Reading } from "./readers/reader-context.ts";
import { Forms, TooManyTriangles } from "./shape-cache.ts";
import { type Task, Tasks } from "./task-queue.ts";

/** Every member with geometry is checked once in this time. Those with none, mostly scenery, in the second. */
const ROUND_SECONDS = 0.2;
const IDLE_ROUND_SECONDS = 2;
const RESTED_SECONDS = 2;

export class Scout {
  seconds = 0;
  /** Only the listener's world is heard. Undefined for any. */
  worldId?: InstanceId;
  readonly forms: Forms<Member>;
  readonly tasks = new Tasks<Member>((member) => this.read(member));
  private readonly edits = new Watch<Member>();
  private readonly idleEdits = new Watch<Member>();
  private readonly motion = new Watch<Member>();
  /** Fixed members that have moved lately. */
  private readonly restless = new Set<Member>();

  constructor(
    public settings: Settings,
    private readonly parts: { cast: Cast; heritage: Heritage; workshop: Workshop; onGone: (member: Member) => void },
  ) {
    this.forms = new Forms(parts.workshop, (member) => this.tasks.add(member), labelOfMember);
  }

  /** With `isRescaled`, its new place in metres is no move. */
  rebuild(member: Member, isRescaled = false): void {
    if (isRescaled) member.transform = undefined;
    this.tasks.cancel(member);
    member.isStale = true;
    this.tasks.add(member);
  }

  forget(member: Member): void {
    this.tasks.cancel(member);
    for (const watch of [this.edits, this.idleEdits, this.motion]) watch.delete(member);
    this.restless.delete(member);
    this.forms.release(member, member.forms);
    this.parts.cast.drop(member);
  }

  /** Returns the share of a round that this frame has checked. */
  lookForEdits(frameSeconds: number): number {
    const share = frameSeconds / ROUND_SECONDS;
    for (const member of this.edits.sweep(share)) this.tasks.add(member);
    for (const member of this.idleEdits.sweep(frameSeconds / IDLE_ROUND_SECONDS)) this.tasks.add(member);
    return share;
  }

  followMovers(): void {
    for (const member of this.motion.sweep()) if (this.locate(member)) this.parts.cast.move(member);
    for (const member of this.restless) {
      if (this.seconds - (member.movedAtSeconds ?? 0) < RESTED_SECONDS) continue;
      member.movedAtSeconds = undefined;
      this.restless.delete(member);
      this.motion.delete(member);
      this.rebuild(member);
    }
  }

  /** For a fixed member whose first move cannot wait for the next round. */
  checkPlace(member: Member): void {
    if (!isFollowed(member) && member.sections.size > 0 && this.locate(member) && isFollowed(member))
      this.tasks.add(member);
  }

  /** False for a member that is gone. */
  private locate(member: Member): boolean {
    const found = transformOf(member);
    if (!found) {
      warnOnce(`${labelOfMember(member)} was freed. Call Earshot.unregister_body before freeing a body.`, "freed body");
      this.parts.onGone(member);
      return false;
    }
    const transform = inMetres(found, this.settings.units_per_metre);
    const isPlaced = member.transform && member.sections.size > 0;
    if (isPlaced && displacement(member.transform ?? transform, transform, 1) < STILL_METRES) return true;
    if (isPlaced && member.role === "fixed") {
      member.isStale ||= !isFollowed(member);
      member.movedAtSeconds = this.seconds;
      this.restless.add(member);
    }
    member.transform = transform;
    return true;
  }

  private *read(member: Member): Task {
    const { cast, heritage } = this.parts;
    if (!this.locate(member)) return;
    const oldForms = [...member.forms];
    const used = new Set<unknown>();
    const named = new Set<number>();
    const probes: Probe[] = [];
    const reading: Reading = {
      member,
      heritage,
      settings: this.settings,
      forms: this.forms,
      watch: (...more) => probes.push(...more),
      formOf: (resource) => this.forms.of(resource, member, probes, used),
      section(key, colliders = member.sections.get(key)?.colliders) {
        named.add(key);
        if (colliders) cast.setSection(member, key, colliders);
      },
    };
    try {
      const worldId = member.node?.get_world_3d()?.get_instance_id() ?? this.worldId;
      if (worldId === (this.worldId ?? worldId)) yield* this.watching(reading, probes);
    } catch (error) {
      if (!(error instanceof TooManyTriangles)) throw error;
      cast.refuse(member);
    }
    for (const key of member.sections.keys()) if (!named.has(key)) cast.dropSection(member, key);
    if (isFollowed(member) && this.locate(member)) cast.move(member);
    member.isStale = false;
    this.forms.release(
      member,
      oldForms.filter((converted) => !used.has(converted)),
    );
  }

  /** The watch is set before the first pause, so that an edit made during a long reading is noticed. */
  private *watching(reading: Reading, probes: Probe[]): Task {
    const { member } = reading;
    let watched = 0;
    for (const pause of readColliders(reading)) {
      if (watched === 0) this.edits.set(member, [...probes, ...motionOf(member)]);
      watched = probes.length;
      yield pause;
    }
    const hasPaused = watched > 0;
    if (hasPaused && this.edits.hasChanged(member)) this.tasks.add(member);
    const isMover = isFollowed(member) && member.sections.size > 0;
    // A node with nothing but its tags to watch is scenery.
    const isIdle = probes.length === 1 && member.node !== undefined;
    (isIdle ? this.edits : this.idleEdits).delete(member);
    const hasPlace = member.sections.size > 0 && !isMover;
    (isIdle ? this.idleEdits : this.edits).set(member, hasPlace ? [...probes, ...motionOf(member)] : probes);
    if (isMover) this.motion.set(member, motionOf(member));
    else this.motion.delete(member);
  }
}
