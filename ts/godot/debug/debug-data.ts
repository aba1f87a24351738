// Collects what the visible debug tools need, requests it from the simulation, and keeps the results.
import type { Conditions } from "../../acoustics/conditions.ts";
import type { DebugRequest, DebugResults } from "../../acoustics/debug/inspector.ts";
import type { SourceReport } from "../../acoustics/debug/source-report.ts";
import { ifAlive } from "../common/nodes.ts";
import type { Emitter, Sound } from "../playback/sound.ts";
import { type DebugClient, type Runtime, runtime } from "../runtime/runtime.ts";
import { eventOf } from "./sound-selection.ts";

/** A sound that is heard through the level, or just was. */
export interface TrackedSound {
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

export interface DebugNeeds {
  sounds: TrackedSound[];
  surroundings: Omit<DebugRequest, "ids" | "unreportedIds">;
}

export interface DebugTool {
  /** Before each tick. */
  needs(all: TrackedSound[]): DebugNeeds;
}

/** How long the paths of an ended sound stay. Chosen by hand: less hides short sounds, and more clutters the view. */
const LINGER_SECONDS = 1.5;
/**
 * The time between requests for the listener's surroundings. Chosen by hand: less is fresher, and costs rays in more
 * ticks.
 */
const SURROUNDINGS_SECONDS = 0.24;

export class DebugData implements DebugClient {
  /** The latest result of each kind. */
  readonly surroundings: Omit<DebugResults, "reports"> = {};
  /** On the simulation thread, in the last tick that had a debug request. */
  inspectionMs = 0;
  private readonly tracked = new Map<number, TrackedSound>();
  private readonly tools = new Set<DebugTool>();

  private lastRequest?: { seconds: number; cacheKey: string; conditions: Conditions };

  private constructor(readonly running: Runtime) {}

  /** Undefined in the editor, and once the game is over. */
  static open(tool: DebugTool): DebugData | undefined {
    const running = runtime();
    if (!running) return undefined;
    const debugData = running.debugClient instanceof DebugData ? running.debugClient : new DebugData(running);
    running.debugClient = debugData;
    debugData.tools.add(tool);
    return debugData;
  }

  get all(): TrackedSound[] {
    return [...this.tracked.values()];
  }

  get seconds(): number {
    return this.running.clock.now().seconds;
  }

  leave(tool: DebugTool): void {
    this.tools.delete(tool);
    if (this.tools.size === 0) this.running.debugClient = undefined;
  }

  nextRequest(): DebugRequest | undefined {
    const { seconds } = this;
    this.trackSounds(seconds);
    const { all } = this;
    const needs = [...this.tools].map((tool) => tool.needs(all));
    const wanted = new Set(needs.flatMap(({ sounds }) => sounds));
    // A report that is no longer updated would be mistaken for a current one.
    for (const tracked of all) if (!wanted.has(tracked)) tracked.report = undefined;
    const asked = [...wanted].filter(({ isSounding }) => isSounding);
    const ids = asked.map(({ id }) => id);
    const surroundings = this.surroundingsRequestOf(needs, seconds);
    if (asked.length + Object.keys(surroundings).length === 0) return undefined;
    return { ...surroundings, ids, unreportedIds: asked.filter((it) => !it.report).map(({ id }) => id) };
  }

  take({ debugResults: { reports, ...surroundings }, milliseconds }: Parameters<DebugClient["take"]>[0]): void {
    this.inspectionMs = milliseconds;
    Object.assign(this.surroundings, surroundings);
    for (const report of reports) {
      const tracked = this.tracked.get(report.id);
      if (tracked) tracked.report = report;
    }
  }

  /**
   * Empty where the last request is recent, or its results still hold, so that no rays are traced while nothing moves.
   */
  private surroundingsRequestOf(needs: DebugNeeds[], seconds: number): DebugNeeds["surroundings"] {
    const { lastRequest } = this;
    if (lastRequest && seconds - lastRequest.seconds < SURROUNDINGS_SECONDS) return {};
    const { conditions, tracedBatches } = this.running.acoustics.frontEnd;
    const asked: DebugNeeds["surroundings"] = Object.assign({}, ...needs.map((it) => it.surroundings));
    const cacheKey = JSON.stringify([asked, tracedBatches]);
    // A source may move without changing the key, so its edges are always requested.
    if (cacheKey === lastRequest?.cacheKey && conditions === lastRequest.conditions && !asked.edgesOf) return {};
    this.lastRequest = { seconds, cacheKey, conditions };
    return asked;
  }

  private trackSounds(seconds: number): void {
    for (const tracked of this.tracked.values()) tracked.isSounding = false;
    const { sources, voices } = this.running;
    for (const [sound, { id, emitter }] of sources.all) {
      if (emitter.bed) continue;
      const name = this.tracked.get(id)?.name ?? (eventOf(emitter) || (ifAlive(emitter.node)?.get_name() ?? ""));
      const latest = {
        id,
        sound,
        emitter,
        name,
        volumeDb: emitter.parameters.volume_db,
        isSounding: true,
        seenAtSeconds: seconds,
      };
      this.tracked.set(id, Object.assign(this.tracked.get(id) ?? {}, latest));
    }
    for (const tracked of this.tracked.values()) {
      const { id, sound, isSounding } = tracked;
      if (isSounding) continue;
      // A paused sound is shown for as long as its paths hold. One that has a voice again is listed under a new id.
      const isPaused = sound.isPaused && sound.emitter !== undefined;
      const isStale = sources.all.has(sound) || (isPaused && !voices.keepsPathsOf(sound));
      if (isStale) tracked.report = undefined;
      else if (isPaused) tracked.seenAtSeconds = seconds;
      if (isStale || seconds - tracked.seenAtSeconds > LINGER_SECONDS) this.tracked.delete(id);
    }
  }
}
