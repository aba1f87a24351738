// Turns the reports that win a voice into sounds.
import { distance, scale, type Transform, type Vector } from "../../acoustics/math/vector.ts";
import { AudioServer, Node3D } from "../../bindings/generated/godot.ts";
import { attempt, warnOnce } from "../../bindings/log.ts";
import { type Layers, native } from "../../bindings/native.ts";
import type { Row } from "../../events/bank.ts";
import type { Hall, Report } from "../../events/dispatch.ts";
import type { Random } from "../../events/random.ts";
import { type Cue, gainAtOpenness, planPlay } from "../../events/versions.ts";
import { KINDS, type Kind, type Limits } from "../../shared/sound-kinds.ts";
import { suggestion } from "../../shared/suggestion.ts";
import { isInTree } from "../common/nodes.ts";
import { gameBusNames } from "../mixer/private-buses.ts";
import { placementOf } from "../playback/nodeless-sounds.ts";
import { IN_THE_WORLD, type Manner, OUTSIDE_THE_WORLD } from "../playback/playback-flags.ts";
import { type Character, DEFAULT_CHARACTER, inTheHead, refusalOf } from "../playback/source-parameters.ts";
import { StreamInput } from "../playback/stream-input.ts";
import type { Runtime } from "../runtime/runtime.ts";
import { framesOf, layersOf, type Stream } from "./recordings.ts";

/** A fade by openness takes this long from silent to full. */
const FADE_SECONDS = 1;

interface Fading {
  cues: Cue<Stream>[];
  layers: Layers;
  where(): Vector | undefined;
}

export interface PlacedReport extends Report<Stream> {
  followed?: { node: Node3D; placement(): Transform };
}

/** At the moment of the report, since the node may move or be freed before the sound begins. */
export function attach(report: PlacedReport, node: unknown): void {
  if (Node3D.is(node)) report.followed = { node, placement: placementOf(report.position, node) };
  else warnOnce(`Earshot.emit("${report.row.event}"): follow must be a Node3D. The sound stays where it is.`);
}

const characters = new WeakMap<Row<Stream>, Character>();

function characterOf({ row, circumstances }: Report<Stream>): Character {
  let character = characters.get(row);
  if (!character) {
    const { volume_db, unit_size, max_db, max_distance } = row;
    character = { ...DEFAULT_CHARACTER, volume_db, unit_size, max_db, max_distance };
    characters.set(row, character);
  }
  if (circumstances.volume_db === undefined && circumstances.pitch_scale === undefined) return character;
  const given = (name: "volume_db" | "pitch_scale", usual: number) => {
    const value = circumstances[name] ?? usual;
    const refusal = typeof value === "number" ? refusalOf(name, value) : "It must be a number.";
    if (refusal) warnOnce(`Earshot.emit("${row.event}"): ${name} cannot be ${String(value)}. ${refusal}`);
    return refusal ? usual : (value as number);
  };
  return { ...character, volume_db: row.volume_db + given("volume_db", 0), pitch_scale: given("pitch_scale", 1) };
}

const isInHead = ({ row, circumstances }: Report<Stream>) => row.kind === "menu" || circumstances.own === true;

function mannerOf(report: Report<Stream>): Manner {
  const { row } = report;
  const dial = row.ignores_volume ? undefined : "sound";
  if (row.kind === "menu") return { ...OUTSIDE_THE_WORLD, kind: "menu", dial };
  const isFlat = isInHead(report);
  const exemptions = { ignoresPause: row.ignores_pause, ignoresTimeScale: row.ignores_time_scale };
  return { ...IN_THE_WORLD, ...exemptions, kind: row.kind, dial, isFlat, isInRoom: !isFlat || row.excites_room };
}

export class Performer implements Hall<Stream> {
  /** The reports that have begun to play since this was last emptied. */
  started: Report<Stream>[] = [];
  /** Those that are yet to begin. */
  winners: Report<Stream>[] = [];
  private readonly fading = new Map<number, Fading>();

  constructor(
    private readonly running: Runtime,
    private readonly random: Random,
  ) {}

  get limits(): Limits {
    return this.running.pool.budget.limits;
  }

  guess(reports: Report<Stream>[]): Float64Array {
    const { pool } = this.running;
    const guesses = new Float64Array(reports.length);
    for (let index = 0; index < reports.length; index++) {
      const report = reports[index];
      const { circumstances } = report;
      const isPlain = circumstances.own === undefined && circumstances.volume_db === undefined;
      guesses[index] =
        isPlain && report.row.kind !== "menu" ? pool.guessAt(report.row, report.position) : this.audibilityOf(report);
    }
    return guesses;
  }

  audibilityOf(report: Report<Stream>): number {
    return this.running.pool.audibilityAt(characterOf(report), isInHead(report) ? undefined : report.position);
  }

  wouldAdmit(kind: Kind, audibilityOf: () => number): boolean {
    return this.running.pool.budget.wouldAdmit(kind, audibilityOf);
  }

  play(report: Report<Stream>): void {
    this.winners.push(report);
  }

  /** As many as the frame has time for, the highest rank first. */
  beginWinners(): void {
    const { running, winners, limits } = this;
    // A frame's winners have not met those that still wait, and a flood must not build a queue.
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
      if (!this.running.shots.isPlaying(id)) this.fading.delete(id);
      else if (point) {
        const openness = this.running.opennessAt(point);
        for (const [index, cue] of cues.entries())
          native.fadeLayer(layers, index, gainAtOpenness(cue, openness), framesOf(FADE_SECONDS) / cue.gain);
      }
    }
  }

  /** Others may have begun since it won. A one-shot of a world that is paused would be stale by the time it was heard. */
  private isStillWanted(report: PlacedReport, manner: Manner): boolean {
    if (report.row.loop) return true;
    if (this.running.isPaused && !manner.ignoresPause) return false;
    const { ears, settings } = this.running;
    const { max_distance: farthest } = report.row;
    const isOutOfReach =
      farthest > 0 && distance(report.position, scale(ears.position, settings.units_per_metre)) >= farthest;
    if (isOutOfReach && !manner.isFlat && !report.followed) return false;
    return this.wouldAdmit(report.row.kind, () => this.audibilityOf(report));
  }

  private begin(report: PlacedReport): void {
    const { id, row, position, circumstances, followed } = report;
    const manner = mannerOf(report);
    if (!row.sound || !this.isStillWanted(report, manner)) return;
    if (AudioServer.get_bus_index(row.bus) < 0)
      warnOnce(
        `The event "${row.event}" plays on Master, since there is no bus "${row.bus}". ${suggestion(row.bus, gameBusNames())}`,
      );
    const { ears } = this.running;
    const { openness: givenOpenness } = circumstances;
    const node = followed?.node;
    const atEars = () => (ears.node && isInTree(ears.node) ? ears.node.get_global_transform() : undefined);
    const placement = manner.isFlat ? atEars : (followed?.placement ?? placementOf(position));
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

    const character = manner.isFlat ? inTheHead(characterOf(report)) : characterOf(report);
    const input = new StreamInput(layers);
    const shot = { input, seconds: isLoop ? Infinity : seconds, character, busName: row.bus, manner, placement, node };
    this.running.shots.begin(id, { ...shot, event: row.event });
    this.started.push(report);
  }
}
