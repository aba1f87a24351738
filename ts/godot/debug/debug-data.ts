// Puts the questions of all instruments that are on to the simulation, and keeps its answers.
import type { Conditions } from "../../acoustics/conditions.ts";
import type { DebugRequest, DebugResults } from "../../acoustics/debug/inspector.ts";
import type { SourceReport } from "../../acoustics/debug/source-report.ts";
import { ifAlive } from "../common/nodes.ts";
import type { Emitter, Sound } from "../playback/sound.ts";
import { type Inquirer, type Runtime, runtime } from "../runtime/runtime.ts";
import { eventOf } from "./sound-selection.ts";

/** A sound that is heard through the level, or just was. */
export interface Heard {
  id: number;
  sound: Sound;
  emitter: Emitter;
  /** Its event, or else its node. */
  name: string;
  volumeDb: number;
  isSounding: boolean;
  seenAtSeconds: number;
  report?: SourceReport;
}

export interface Questions {
  about: Heard[];
  surroundings: Omit<DebugRequest, "ids" | "unreportedIds">;
}

export interface Instrument {
  /** Before each tick. */
  questions(all: Heard[]): Questions;
}

/** The paths of a short sound stay for long enough to be seen. */
const LINGER_SECONDS = 1.5;
const SURROUNDINGS_SECONDS = 0.24;

export class Observatory implements Inquirer {
  /** Each part is the last of its kind. */
  readonly surroundings: Omit<DebugResults, "reports"> = {};
  /** On the simulation thread, in the last tick that had a debug request. */
  inspectionMs = 0;
  private readonly heard = new Map<number, Heard>();
  private readonly instruments = new Set<Instrument>();

  private surveyed?: { seconds: number; premise: string; conditions: Conditions };

  private constructor(readonly running: Runtime) {}

  /** Undefined in the editor, and once the game is over. */
  static open(instrument: Instrument): Observatory | undefined {
    const running = runtime();
    if (!running) return undefined;
    const observatory = running.inquirer instanceof Observatory ? running.inquirer : new Observatory(running);
    running.inquirer = observatory;
    observatory.instruments.add(instrument);
    return observatory;
  }

  get all(): Heard[] {
    return [...this.heard.values()];
  }

  get seconds(): number {
    return this.running.clock.now().seconds;
  }

  leave(instrument: Instrument): void {
    this.instruments.delete(instrument);
    if (this.instruments.size === 0) this.running.inquirer = undefined;
  }

  inquire(): DebugRequest | undefined {
    const { seconds } = this;
    this.callRoll(seconds);
    const { all } = this;
    const questions = [...this.instruments].map((instrument) => instrument.questions(all));
    const wanted = new Set(questions.flatMap(({ about }) => about));
    // A report that is not kept up would be taken for the present one.
    for (const heard of all) if (!wanted.has(heard)) heard.report = undefined;
    const asked = [...wanted].filter(({ isSounding }) => isSounding);
    const ids = asked.map(({ id }) => id);
    const surroundings = this.surveyOf(questions, seconds);
    if (asked.length + Object.keys(surroundings).length === 0) return undefined;
    return { ...surroundings, ids, unreportedIds: asked.filter((it) => !it.report).map(({ id }) => id) };
  }

  take({ debugResults: { reports, ...surroundings }, milliseconds }: Parameters<Inquirer["take"]>[0]): void {
    this.inspectionMs = milliseconds;
    Object.assign(this.surroundings, surroundings);
    for (const report of reports) {
      const heard = this.heard.get(report.id);
      if (heard) heard.report = report;
    }
  }

  /** Empty where the last survey is recent, or still holds: no rays are traced while all stands still. */
  private surveyOf(questions: Questions[], seconds: number): Questions["surroundings"] {
    const { surveyed } = this;
    if (surveyed && seconds - surveyed.seconds < SURROUNDINGS_SECONDS) return {};
    const { conditions, tracedBatches } = this.running.acoustics.frontEnd;
    const asked: Questions["surroundings"] = Object.assign({}, ...questions.map((it) => it.surroundings));
    const premise = JSON.stringify([asked, tracedBatches]);
    // A source may move without that.
    if (premise === surveyed?.premise && conditions === surveyed.conditions && !asked.edgesOf) return {};
    this.surveyed = { seconds, premise, conditions };
    return asked;
  }

  private callRoll(seconds: number): void {
    for (const heard of this.heard.values()) heard.isSounding = false;
    const { sources, voices } = this.running;
    for (const [sound, { id, emitter }] of sources.all) {
      if (emitter.bed) continue;
      const name = this.heard.get(id)?.name ?? (eventOf(emitter) || (ifAlive(emitter.node)?.get_name() ?? ""));
      const news = {
        id,
        sound,
        emitter,
        name,
        volumeDb: emitter.character.volume_db,
        isSounding: true,
        seenAtSeconds: seconds,
      };
      this.heard.set(id, Object.assign(this.heard.get(id) ?? {}, news));
    }
    for (const heard of this.heard.values()) {
      const { id, sound, isSounding } = heard;
      if (isSounding) continue;
      // A paused sound is shown for as long as its paths hold. One that has a voice again is listed under a new id.
      const isPaused = sound.isPaused && sound.emitter !== undefined;
      const isStale = sources.all.has(sound) || (isPaused && !voices.keepsPathsOf(sound));
      if (isStale) heard.report = undefined;
      else if (isPaused) heard.seenAtSeconds = seconds;
      if (isStale || seconds - heard.seenAtSeconds > LINGER_SECONDS) this.heard.delete(id);
    }
  }
}
