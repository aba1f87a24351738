// Answers the debug tools on the simulation thread. It exists only while one is on, and changes nothing that is heard.
import { type SceneSnapshot, sceneInWorld } from "../scene-snapshot.ts";
import { type Source, solveSource } from "../source.ts";
import { PathRecorder } from "./path-recorder.ts";
import { reportOf, type SourceReport } from "./source-report.ts";
import { edgesOf, escapesOf, linesInWorld, type RoomFigures, roomOf, skyPathsOf } from "./surroundings.ts";

export interface DebugRequest {
  /** The sources to report on each time that they are solved. */
  ids: number[];
  /** Those of them that have no report yet. */
  unreportedIds: number[];
  escapes?: boolean;
  sky?: boolean;
  room?: boolean;
  /** The id of the source whose edges are wanted, or 0 for those round the listener. */
  edgesOf?: number;
}

/** The lists are rows of `DebugLine`. While the probe is on, there are only reports. */
export interface DebugResults {
  reports: SourceReport[];
  escapes?: Float64Array;
  skyPaths?: Float64Array;
  edges?: Float64Array;
  room?: RoomFigures;
}

/**
 * Sources at rest that one tick solves just for a report. Chosen by hand: more fill the view sooner, and delay the
 * tick.
 */
const MAX_RESTING_PER_TICK = 8;

function copyOf<Data>(data: Data): Data {
  if (data instanceof Float64Array) return data.slice() as Data;
  if (Array.isArray(data)) return data.map(copyOf) as Data;
  if (typeof data !== "object" || data === null) return data;
  return Object.fromEntries(Object.entries(data).map(([name, value]) => [name, copyOf(value)])) as Data;
}

export class Inspector {
  private readonly recorders = new Map<number, PathRecorder>();

  constructor(
    private readonly debugRequest: DebugRequest,
    private readonly scene: SceneSnapshot,
  ) {}

  /** For a source that is about to be solved. */
  recorderFor(id: number): PathRecorder | undefined {
    if (!this.debugRequest.ids.includes(id)) return undefined;
    const recorder = new PathRecorder(this.scene.kernels);
    this.recorders.set(id, recorder);
    return recorder;
  }

  finish(playing: Record<number, { source: Source } | undefined>, skySeed: number): DebugResults {
    const { debugRequest } = this;
    // Marking a chain as used would keep it cached for longer, and so change the sound.
    const scene = { ...this.scene, usedChains: new Uint8Array(0) };
    // A source at rest is not solved again. Solving a copy of it gives the same table.
    const resting = debugRequest.unreportedIds.filter((id) => playing[id]?.source.isAtRest && !this.recorders.has(id));
    for (const id of resting.slice(0, MAX_RESTING_PER_TICK)) {
      const recorder = this.recorderFor(id);
      const source = playing[id]?.source;
      if (recorder && source)
        recorder.table = solveSource(copyOf(source), scene, { renewsReverb: false }, recorder).table;
    }
    const debugResults: DebugResults = {
      reports: [...this.recorders].flatMap(([id, recorder]) => reportOf(id, recorder) ?? []),
    };
    if (scene.conditions.late === "probe") return debugResults;
    if (debugRequest.escapes) debugResults.escapes = linesInWorld(scene, escapesOf(scene));
    if (debugRequest.sky) debugResults.skyPaths = skyPathsOf(sceneInWorld(scene), skySeed);
    if (debugRequest.room) debugResults.room = roomOf(scene);
    if (debugRequest.edgesOf !== undefined)
      debugResults.edges = linesInWorld(scene, edgesOf(scene, playing[debugRequest.edgesOf]?.source.last?.source));
    return debugResults;
  }
}
