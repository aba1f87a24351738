// Collects the events that the game reports in a frame, and plays those that win a voice at its end.

import { isUsablePoint } from "../../acoustics/listener.ts";
import { type Vector, ZERO } from "../../acoustics/math/vector.ts";
import { Engine, type GodotObject, type Node, type SceneTree } from "../../bindings/generated/godot.ts";
import { attempt, warnOnce } from "../../bindings/log.ts";
import { native } from "../../bindings/native.ts";
import type { Row } from "../../events/bank.ts";
import { dispatch } from "../../events/dispatch.ts";
import { type Random, seededRandom } from "../../events/random.ts";
import type { Circumstances } from "../../events/rows.ts";
import { SETTINGS } from "../../shared/settings-table.ts";
import { suggestion } from "../../shared/suggestion.ts";
import { levelSpace } from "../common/level-space.ts";
import { frameBudget } from "../runtime/frame-budget.ts";
import { type Runtime, runtime, sceneTree } from "../runtime/runtime.ts";
import { onPhysicsStep } from "../runtime/tree-watch.ts";
import { readSettings } from "../settings.ts";
import { Banks } from "./banks.ts";
import { attach, EventPlayer, type PlacedReport } from "./event-player.ts";
import { FootstepTracker } from "./footstep-tracker.ts";
import { MusicPlayer } from "./music-player.ts";
import type { Stream } from "./recordings.ts";

/**
 * About what a call of `emit` costs: the `events` benchmark has measured 3.2 ms for 500. Timing each call would cost a
 * third as much again.
 */
const EMIT_MS = 0.007;
/** Nearly every point passes this, which is cheaper than the whole check. */
const SURELY_USABLE_SQUARED = 1e12;
/** How often loops follow the openness of their place. Chosen by hand: less costs rays, and more lags. */
const OPENNESS_SECONDS = 0.25;

export class EventSystem {
  readonly banks = new Banks();
  readonly footsteps = new FootstepTracker();
  readonly musicPlayer: MusicPlayer;
  /** The seed is fixed under Movie Maker, and differs in each run of a game. */
  readonly random: Random = seededRandom(frameBudget.isRepeatable ? 1 : Date.now());
  readonly close: () => void;
  private readonly eventPlayer: EventPlayer;
  private reports: PlacedReport[] = [];
  /** The reports that the last frame had no time to dispatch. */
  private deferred: PlacedReport[] = [];
  private followedSeconds = 0;
  private offset = levelSpace.offset;
  /** What `find` is looking for. A closure for each event would cost a tenth of its time. */
  private readonly sought = { position: ZERO, circumstances: {} as Circumstances };
  private readonly opennessOfSought = () => this.opennessOf(this.sought.position, this.sought.circumstances);

  constructor(
    readonly running: Runtime,
    tree: SceneTree,
    root: Node,
  ) {
    this.musicPlayer = new MusicPlayer(running);
    this.eventPlayer = new EventPlayer(running, this.random);
    this.banks.takeList(readSettings().banks);
    this.close = onPhysicsStep(tree, () => {
      if (this.footsteps.all.size > 0) frameBudget.spend(() => this.stepWalkers(root));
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
    const isAtListener = circumstances.own === true && running.listenerPose.node;
    return running.opennessAt(
      isAtListener ? levelSpace.pointInGame(running.listenerPose.position, running.settings.units_per_metre) : position,
    );
  }

  /** Returns the sound's id. */
  report(row: Row<Stream>, position: Vector, circumstances: Circumstances): number {
    this.followOrigin();
    const id = this.running.nodelessSounds.newId();
    const report: PlacedReport = { id, row, position, circumstances };
    const { cause, follow } = circumstances;
    if (cause !== undefined && cause !== null) report.cause = native.textOf(cause);
    if (follow !== undefined) attach(report, follow);
    this.reports.push(report);
    return id;
  }

  /** Whether its sound may yet start. */
  isPending(id: number): boolean {
    return [this.reports, this.deferred, this.eventPlayer.winners].some((reports) =>
      reports.some((report) => report.id === id),
    );
  }

  withdraw(id: number): void {
    for (const reports of [this.reports, this.deferred, this.eventPlayer.winners]) {
      const index = reports.findIndex((report) => report.id === id);
      if (index >= 0) reports.splice(index, 1);
    }
  }

  withdrawAll(): void {
    this.reports = this.reports.filter(({ row }) => row.kind === "menu");
    this.deferred = [];
    this.eventPlayer.winners = this.eventPlayer.winners.filter(({ row }) => row.kind === "menu");
  }

  endFrame(): void {
    const { running, eventPlayer } = this;
    frameBudget.charge(EMIT_MS * this.reports.length);
    frameBudget.spend(() => {
      const { seconds } = running.clock.now();
      this.banks.takeList(running.settings.banks);
      attempt(() => this.banks.lookForEdits(seconds));
      this.musicPlayer.update();
      if (seconds - this.followedSeconds >= OPENNESS_SECONDS) {
        this.followedSeconds = seconds;
        eventPlayer.followOpenness();
      }
      if (this.reports.length + this.deferred.length + eventPlayer.winners.length === 0) return;
      running.follow();
      this.followOrigin();
      attempt(() => this.dispatchReports());
      eventPlayer.beginWinners();
    });
    const singleton = eventPlayer.started.length > 0 ? (Engine.get_singleton("Earshot") as GodotObject) : undefined;
    for (const { id, row, position } of eventPlayer.started.splice(0))
      singleton?.emit_signal("event_played", id, row.event, row.name, position);
  }

  /** The reports that wait go along with a shift of the origin. */
  private followOrigin(): void {
    this.running.level.originShifts.follow();
    if (this.offset === levelSpace.offset) return;
    for (const report of [...this.reports, ...this.deferred, ...this.eventPlayer.winners])
      report.position = levelSpace.carried(report.position, this.offset);
    this.offset = levelSpace.offset;
  }

  /** No report is deferred twice. */
  private dispatchReports(): void {
    const { reports, deferred, eventPlayer, running } = this;
    this.reports = [];
    this.deferred = [];
    if (deferred.length > 0) dispatch(deferred, eventPlayer);
    if (reports.length > 0)
      this.deferred = dispatch(reports, eventPlayer, () => running.scheduler.hasTimeToStart(false));
  }

  private stepWalkers(root: Node): void {
    const { running } = this;
    running.follow();
    if (!running.listenerPose.node) return;
    const { units_per_metre: unitsPerMetre, footsteps_per_tick: maxHeard } = running.settings;
    this.footsteps.step(
      root.get_physics_process_delta_time(),
      levelSpace.pointInGame(running.listenerPose.position, unitsPerMetre),
      maxHeard,
    );
  }
}

let current: EventSystem | undefined;

/** Undefined where there is no runtime. */
export function events(): EventSystem | undefined {
  if (current) return current;
  const [running, found] = [runtime(), sceneTree()];
  if (running && found) current = new EventSystem(running, found.tree, found.root);
  return current;
}

export function runningEvents(): EventSystem | undefined {
  return current;
}

export function closeEvents(): void {
  current?.close();
  current = undefined;
}
