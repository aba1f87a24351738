// Turns the reports that win a voice into sounds.

import { distance, type Transform, type Vector } from "../../acoustics/math/vector.ts";
import { AudioServer, Node3D } from "../../bindings/generated/godot.ts";
import { attempt, warnOnce } from "../../bindings/log.ts";
import { type Layers, native } from "../../bindings/native.ts";
import type { Row } from "../../events/bank.ts";
import type { EventReport, EventSink } from "../../events/dispatch.ts";
import type { Random } from "../../events/random.ts";
import { type Cue, gainAtOpenness, planPlay } from "../../events/versions.ts";
import { KINDS, type Kind, type Limits } from "../../shared/sound-kinds.ts";
import { suggestion } from "../../shared/suggestion.ts";
import { levelSpace } from "../common/level-space.ts";
import { isInTree } from "../common/nodes.ts";
import { gameBusNames } from "../mixer/private-buses.ts";
import { placementOf } from "../playback/nodeless-sounds.ts";
import { IN_THE_WORLD, OUTSIDE_THE_WORLD, type PlaybackFlags } from "../playback/playback-flags.ts";
import { asFlatSource, DEFAULT_PARAMETERS, refusalOf, type SourceParameters } from "../playback/source-parameters.ts";
import { StreamInput } from "../playback/stream-input.ts";
import type { Runtime } from "../runtime/runtime.ts";
import { framesOf, layersOf, type Stream } from "./recordings.ts";

/**
 * A fade by openness takes this long from silent to full. Chosen by hand: less is abrupt in a doorway, and more lags
 * behind the listener.
 */
const FADE_SECONDS = 1;

interface Fading {
  cues: Cue<Stream>[];
  layers: Layers;
  where(): Vector | undefined;
}

export interface PlacedReport extends EventReport<Stream> {
  followed?: { node: Node3D; placement(): Transform };
}

/** At the moment of the report, since the node may move or be freed before the sound begins. */
export function attach(report: PlacedReport, node: unknown): void {
  if (Node3D.is(node)) report.followed = { node, placement: placementOf(report.position, node) };
  else warnOnce(`Earshot.emit("${report.row.event}"): follow must be a Node3D. The sound stays where it is.`);
}

const parametersByRow = new WeakMap<Row<Stream>, SourceParameters>();

function parametersOf({ row, circumstances }: EventReport<Stream>): SourceParameters {
  let parameters = parametersByRow.get(row);
  if (!parameters) {
    const { volume_db, unit_size, max_db, max_distance } = row;
    parameters = { ...DEFAULT_PARAMETERS, volume_db, unit_size, max_db, max_distance };
    parametersByRow.set(row, parameters);
  }
  if (circumstances.volume_db === undefined && circumstances.pitch_scale === undefined) return parameters;
  const given = (name: "volume_db" | "pitch_scale", usual: number) => {
    const value = circumstances[name] ?? usual;
    const refusal = typeof value === "number" ? refusalOf(name, value) : "It must be a number.";
    if (refusal) warnOnce(`Earshot.emit("${row.event}"): ${name} cannot be ${String(value)}. ${refusal}`);
    return refusal ? usual : (value as number);
  };
  return { ...parameters, volume_db: row.volume_db + given("volume_db", 0), pitch_scale: given("pitch_scale", 1) };
}

const isFlatEvent = ({ row, circumstances }: EventReport<Stream>) => row.kind === "menu" || circumstances.own === true;

function flagsOf(report: EventReport<Stream>): PlaybackFlags {
  const { row } = report;
  const volumeGroup = row.ignores_volume ? undefined : "sound";
  if (row.kind === "menu") return { ...OUTSIDE_THE_WORLD, kind: "menu", volumeGroup };
  const isFlat = isFlatEvent(report);
  const exemptions = { ignoresPause: row.ignores_pause, ignoresTimeScale: row.ignores_time_scale };
  return { ...IN_THE_WORLD, ...exemptions, kind: row.kind, volumeGroup, isFlat, isInRoom: !isFlat || row.excites_room };
}

export class EventPlayer implements EventSink<Stream> {
  /** The reports that have begun to play since this was last emptied. */
  started: EventReport<Stream>[] = [];
  /** Those that are yet to begin. */
  winners: EventReport<Stream>[] = [];
  private readonly fading = new Map<number, Fading>();

  constructor(
    private readonly running: Runtime,
    private readonly random: Random,
  ) {}

  get limits(): Limits {
    return this.running.voiceBudget.allocator.limits;
  }

  estimate(reports: EventReport<Stream>[]): Float64Array {
    const { voiceBudget } = this.running;
    const estimates = new Float64Array(reports.length);
    for (let index = 0; index < reports.length; index++) {
      const report = reports[index];
      const { circumstances } = report;
      const isPlain = circumstances.own === undefined && circumstances.volume_db === undefined;
      estimates[index] =
        isPlain && report.row.kind !== "menu"
          ? voiceBudget.estimateAt(report.row, report.position)
          : this.audibilityOf(report);
    }
    return estimates;
  }

  audibilityOf(report: EventReport<Stream>): number {
    return this.running.voiceBudget.audibilityAt(
      parametersOf(report),
      isFlatEvent(report) ? undefined : report.position,
    );
  }

  wouldAdmit(kind: Kind, audibilityOf: () => number): boolean {
    return this.running.voiceBudget.allocator.wouldAdmit(kind, audibilityOf);
  }

  play(report: EventReport<Stream>): void {
    this.winners.push(report);
  }

  /** As many as the frame has time for, the highest rank first. */
  beginWinners(): void {
    const { running, winners, limits } = this;
    // This frame's winners have not competed with those that still wait. Keeping only the newest stops a flood from
    // building a queue.
    const room = Object.fromEntries(KINDS.map((kind) => [kind, limits.kinds[kind].ceiling]));
    const kept = winners
      .toReversed()
      .filter(({ row }) => row.loop || room[row.kind]-- > 0)
      .reverse();
    kept.sort((a, b) => limits.kinds[b.row.kind].rank - limits.kinds[a.row.kind].rank);
    let begun = 0;
    for (; begun < kept.length && (begun === 0 || running.scheduler.hasTimeToStart(kept[begun].row.loop)); begun++) {
      running.scheduler.backlog = kept.length - begun - 1;
      attempt(() => this.begin(kept[begun]));
    }
    this.winners = kept.slice(begun);
    running.scheduler.backlog = this.winners.length;
  }

  /** The layers of a loop follow the openness of its place. */
  followOpenness(): void {
    for (const [id, { cues, layers, where }] of this.fading) {
      const point = where();
      if (!this.running.nodelessSounds.isPlaying(id)) this.fading.delete(id);
      else if (point) {
        const openness = this.running.opennessAt(point);
        for (const [index, cue] of cues.entries())
          native.fadeLayer(layers, index, gainAtOpenness(cue, openness), framesOf(FADE_SECONDS) / cue.gain);
      }
    }
  }

  /**
   * Checks again, since other sounds may have started since it won. A one-shot in a paused world is dropped: it would
   * be out of date by the time it was heard.
   */
  private isStillWanted(report: PlacedReport, flags: PlaybackFlags): boolean {
    if (report.row.loop) return true;
    if (this.running.isPaused && !flags.ignoresPause) return false;
    const { listenerPose, settings } = this.running;
    const { max_distance: farthest } = report.row;
    const isOutOfReach =
      farthest > 0 &&
      distance(report.position, levelSpace.pointInGame(listenerPose.position, settings.units_per_metre)) >= farthest;
    if (isOutOfReach && !flags.isFlat && !report.followed) return false;
    return this.wouldAdmit(report.row.kind, () => this.audibilityOf(report));
  }

  private begin(report: PlacedReport): void {
    const { id, row, position, circumstances, followed } = report;
    const flags = flagsOf(report);
    if (!row.sound || !this.isStillWanted(report, flags)) return;
    if (AudioServer.get_bus_index(row.bus) < 0)
      warnOnce(
        `The event "${row.event}" plays on Master, since there is no bus "${row.bus}". ${suggestion(row.bus, gameBusNames())}`,
      );
    const { listenerPose } = this.running;
    const { openness: givenOpenness } = circumstances;
    const node = followed?.node;
    const listenerTransform = () =>
      listenerPose.node && isInTree(listenerPose.node) ? listenerPose.node.get_global_transform() : undefined;
    const placement = flags.isFlat ? listenerTransform : (followed?.placement ?? placementOf(position));
    const where = () => placement()?.origin;

    const { cues, seconds } = planPlay(row.sound, this.random);
    const isMeasured = typeof givenOpenness !== "number" && cues.some(({ fades }) => fades.length > 0);
    const openness = isMeasured ? this.running.opennessAt(where() ?? position) : Number(givenOpenness) || 0;
    const layers = layersOf(
      cues.map((cue) => ({ ...cue, gain: gainAtOpenness(cue, openness) })),
      row.loop,
      1,
    );
    const isLoop = row.loop || cues.some(({ recording }) => recording.stream.isEndless);
    if (isMeasured && isLoop) this.fading.set(id, { cues, layers, where });

    const parameters = flags.isFlat ? asFlatSource(parametersOf(report)) : parametersOf(report);
    const input = new StreamInput(layers);
    const sound = { input, seconds: isLoop ? Infinity : seconds, parameters, busName: row.bus, flags, placement, node };
    this.running.nodelessSounds.begin(id, { ...sound, event: row.event });
    this.started.push(report);
  }
}
