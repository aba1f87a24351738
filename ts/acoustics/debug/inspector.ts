// Answers the instruments on the simulation thread. It exists only while one is on, and changes nothing that is heard.
import { type Scene, sceneInWorld } from "../scene-snapshot.ts";
import { type Source, solveSource } from "../source.ts";
import { Notes } from "./path-recorder.ts";
import { type Account, accountOf } from "./source-report.ts";
import { edgesOf, escapesOf, type RoomFigures, roomOf, skyWalksOf, strokesInWorld } from "./surroundings.ts";

export interface Inquiry {
  /** The sources whose every solve is wanted. */
  ids: number[];
  /** Those of them that have no account yet. */
  unknownIds: number[];
  escapes?: boolean;
  sky?: boolean;
  room?: boolean;
  /** The id of the source whose edges are wanted, or 0 for those round the listener. */
  edgesOf?: number;
}

/** The lists are rows of `Stroke`. Under the probe there are only accounts. */
export interface Findings {
  accounts: Account[];
  escapes?: Float64Array;
  skyWalks?: Float64Array;
  edges?: Float64Array;
  room?: RoomFigures;
}

const MOST_RESTING_A_TICK = 8;

function copyOf<Data>(data: Data): Data {
  if (data instanceof Float64Array) return data.slice() as Data;
  if (Array.isArray(data)) return data.map(copyOf) as Data;
  if (typeof data !== "object" || data === null) return data;
  return Object.fromEntries(Object.entries(data).map(([name, value]) => [name, copyOf(value)])) as Data;
}

export class Inspector {
  private readonly notes = new Map<number, Notes>();

  constructor(
    private readonly inquiry: Inquiry,
    private readonly scene: Scene,
  ) {}

  /** For a source that is about to be solved. */
  notesFor(id: number): Notes | undefined {
    if (!this.inquiry.ids.includes(id)) return undefined;
    const notes = new Notes(this.scene.kernels);
    this.notes.set(id, notes);
    return notes;
  }

  finish(sounding: Record<number, { source: Source } | undefined>, skySeed: number): Findings {
    const { inquiry } = this;
    // A chain that is marked as used lives longer.
    const scene = { ...this.scene, usedChains: new Uint8Array(0) };
    // A source at rest is not solved again, but would give the same table, and so does a copy of it.
    const resting = inquiry.unknownIds.filter((id) => sounding[id]?.source.isAtRest && !this.notes.has(id));
    for (const id of resting.slice(0, MOST_RESTING_A_TICK)) {
      const notes = this.notesFor(id);
      const source = sounding[id]?.source;
      if (notes && source) notes.table = solveSource(copyOf(source), scene, false, notes).table;
    }
    const findings: Findings = { accounts: [...this.notes].flatMap(([id, notes]) => accountOf(id, notes) ?? []) };
    if (scene.conditions.late === "probe") return findings;
    if (inquiry.escapes) findings.escapes = strokesInWorld(scene, escapesOf(scene));
    if (inquiry.sky) findings.skyWalks = skyWalksOf(sceneInWorld(scene), skySeed);
    if (inquiry.room) findings.room = roomOf(scene);
    if (inquiry.edgesOf !== undefined)
      findings.edges = strokesInWorld(scene, edgesOf(scene, sounding[inquiry.edgesOf]?.source.last?.source));
    return findings;
  }
}
