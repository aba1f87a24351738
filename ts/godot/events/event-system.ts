// Gathers what the game reports in a frame, and has the winners played at its end.

import { isUsablePoint } from "../../acoustics/listener.ts";
import { scale, type Vector, ZERO } from "../../acoustics/math/vector.ts";
import { Engine, type GodotObject, type Node, type SceneTree } from "../../bindings/generated/godot.ts";
import { attempt, warnOnce } from "../../bindings/log.ts";
import { native } from "../../bindings/native.ts";
import type { Row } from "../../events/bank.ts";
import { dispatch } from "../../events/dispatch.ts";
import { type Random, seededRandom } from "../../events/random.ts";
import type { Circumstances } from "../../events/rows.ts";
import { SETTINGS } from "../../shared/settings-table.ts";
import { suggestion } from "../../shared/suggestion.ts";
import { budget } from "../runtime/frame-budget.ts";
import { type Runtime, runtime, sceneTree } from "../runtime/runtime.ts";
import { onPhysicsStep } from "../runtime/tree-watch.ts";
import { readSettings } from "../settings.ts";
import { Banks } from "./banks.ts";
import { attach, Performer, type PlacedReport } from "./event-player.ts";
import { Walkers } from "./footstep-tracker.ts";
import { Jukebox } from "./music-player.ts";
import type { Stream } from "./recordings.ts";

/** About what a call of `emit` costs. Timing each would cost a third as much again. */
const EMIT_MS = 0.007;
/** Nearly every point passes this, which is cheaper than the whole check. */
const SURELY_USABLE_SQUARED = 1e12;
const OPENNESS_SECONDS = 0.25;

export class Events {
  readonly banks = new Banks();
  readonly walkers = new Walkers();
  readonly jukebox: Jukebox;
  /** A film repeats exactly, and a game never does. */
  readonly random: Random = seededRandom(budget.isLockstep ? 1 : Date.now());
  readonly close: () => void;
  private readonly performer: Performer;
  private reports: PlacedReport[] = [];
  /** What the last frame had no time to judge. */
  private putOff: PlacedReport[] = [];
  private followedSeconds = 0;
  /** What `find` is looking for. A closure for each event would cost a tenth of its time. */
  private readonly sought = { position: ZERO, circumstances: {} as Circumstances };
  private readonly opennessOfSought = () => this.opennessOf(this.sought.position, this.sought.circumstances);

  constructor(
    readonly running: Runtime,
    tree: SceneTree,
    root: Node,
  ) {
    this.jukebox = new Jukebox(running);
    this.performer = new Performer(running, this.random);
    this.banks.takeList(readSettings().banks);
    this.close = onPhysicsStep(tree, () => {
      if (this.walkers.all.size > 0) budget.spend(() => this.stepWalkers(root));
    });
  }

  /** Warns once of an event that no bank knows. */
  knows(event: string): boolean {
    const { rows } = this.banks;
    if (rows.knows(event)) return true;
    this.banks.takeList(readSettings().banks);
    if (this.banks.rows.knows(event)) return true;
    const cure = rows.events.length > 0 ? suggestion(event, rows.events) : `Name a bank in ${SETTINGS.banks.path}.`;
    warnOnce(`No bank has a row for the event "${event}". ${cure}`, `event ${event}`);
    return false;
  }

  find(event: string, position: Vector, circumstances: Circumstances): Row<Stream> | undefined {
    const { x, y, z } = position;
    if (!(x * x + y * y + z * z < SURELY_USABLE_SQUARED) && !isUsablePoint(position)) {
      warnOnce(`The event "${event}" is at a point that is not finite. Look for a division by zero.`);
      return undefined;
    }
    const { sought, opennessOfSought: opennessOf } = this;
    sought.position = position;
    sought.circumstances = circumstances;
    return (
      this.banks.rows.find(event, circumstances, opennessOf) ??
      (this.knows(event) ? this.banks.rows.find(event, circumstances, opennessOf) : undefined)
    );
  }

  opennessOf(position: Vector, circumstances: Circumstances): number {
    const { running } = this;
    const isAtEars = circumstances.own === true && running.ears.node;
    return running.opennessAt(isAtEars ? scale(running.ears.position, running.settings.units_per_metre) : position);
  }

  /** Returns the sound's id. */
  report(row: Row<Stream>, position: Vector, circumstances: Circumstances): number {
    const id = this.running.shots.newId();
    const report: PlacedReport = { id, row, position, circumstances };
    const { cause, follow } = circumstances;
    if (cause !== undefined && cause !== null) report.cause = native.textOf(cause);
    if (follow !== undefined) attach(report, follow);
    this.reports.push(report);
    return id;
  }

  /** Whether its sound may yet start. */
  isPending(id: number): boolean {
    return [this.reports, this.putOff, this.performer.winners].some((reports) =>
      reports.some((report) => report.id === id),
    );
  }

  withdraw(id: number): void {
    for (const reports of [this.reports, this.putOff, this.performer.winners]) {
      const index = reports.findIndex((report) => report.id === id);
      if (index >= 0) reports.splice(index, 1);
    }
  }

  withdrawAll(): void {
    this.reports = this.reports.filter(({ row }) => row.kind === "menu");
    this.putOff = [];
    this.performer.winners = this.performer.winners.filter(({ row }) => row.kind === "menu");
  }

  endFrame(): void {
    const { running, performer } = this;
    budget.charge(EMIT_MS * this.reports.length);
    budget.spend(() => {
      const { seconds } = running.clock.now();
      this.banks.takeList(running.settings.banks);
      attempt(() => this.banks.lookForEdits(seconds));
      this.jukebox.update();
      if (seconds - this.followedSeconds >= OPENNESS_SECONDS) {
        this.followedSeconds = seconds;
        performer.followOpenness();
      }
      if (this.reports.length + this.putOff.length + performer.winners.length === 0) return;
      running.follow();
      attempt(() => this.judge());
      performer.beginWinners();
    });
    const singleton = performer.started.length > 0 ? (Engine.get_singleton("Earshot") as GodotObject) : undefined;
    for (const { id, row, position } of performer.started.splice(0))
      singleton?.emit_signal("event_played", id, row.event, row.name, position);
  }

  /** Nothing is put off twice. */
  private judge(): void {
    const { reports, putOff, performer, running } = this;
    this.reports = [];
    this.putOff = [];
    if (putOff.length > 0) dispatch(putOff, performer);
    if (reports.length > 0) this.putOff = dispatch(reports, performer, () => running.scheduler.hasTimeToStart(false));
  }

  private stepWalkers(root: Node): void {
    const { running } = this;
    running.follow();
    if (!running.ears.node) return;
    const { units_per_metre: unitsPerMetre, footsteps_per_tick: mostHeard } = running.settings;
    this.walkers.step(root.get_physics_process_delta_time(), scale(running.ears.position, unitsPerMetre), mostHeard);
  }
}

let current: Events | undefined;

/** Undefined where there is no runtime. */
export function events(): Events | undefined {
  if (current) return current;
  const [running, found] = [runtime(), sceneTree()];
  if (running && found) current = new Events(running, found.tree, found.root);
  return current;
}

export function runningEvents(): Events | undefined {
  return current;
}

export function closeEvents(): void {
  current?.close();
  current = undefined;
}
