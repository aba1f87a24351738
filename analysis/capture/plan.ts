// Plans a capture: turns runs into the frame-by-frame cues that project/capture/capture.gd carries out.
import { SETTINGS } from "../../ts/shared/settings-table.ts";
import type { NamedPoint, Piece, PieceGroup, Point, Pose, Scenario, Settings } from "../scenario/scenario.ts";
import { gridAt, poseAt, positionAt, settingsAt } from "../scenario/timeline.ts";
import { cellsOf } from "../scenario/voxels.ts";

export type Player = "earshot" | "stock";
export type OutputMode = "omni" | "headphones" | "speakers";

/** The test impulse: one sample, placed just past the first block, over which the stock player fades in. */
export const CLICK = { frame: 528, amplitude: 0.5 } as const;
/** A tone fades in and out, because an abrupt start or end would excite the room like a click. */
export const TONE = { amplitude: 0.5, fadeSeconds: 0.2 } as const;

/** The ambience: a loop of uniform white noise. */
export const NOISE = { amplitude: 0.12, seconds: 5 } as const;

/**
 * A game's scene plays this long to build itself, and is then frozen while its sounds die away. Round figures: more
 * suits a slower scene, and lengthens each capture.
 */
export const LEVEL_SECONDS = { playing: 1, fading: 1 } as const;

/** Resets a game's art direction, volumes and adopted players, which the reference does not model. */
const NEUTRAL_SETTINGS: Settings = Object.fromEntries([
  ...Object.values(SETTINGS).flatMap((setting) =>
    /^earshot\/(direction|doppler)\/|travel_time|adopt_players/.test(setting.path)
      ? [[setting.path, setting.default]]
      : [],
  ),
  [SETTINGS.volume_file.path, ""],
]);

const IDENTITY_POSE: Pose = { rotation: [0, 0, 0, 1], offset: [0, 0, 0] };

export interface PlannedSound {
  source: NamedPoint;
  atSeconds: number;
  /** Without one it is a click. */
  tone?: { hz: number; seconds: number };
  unitSize: number;
  /** Further properties of its EarshotPlayer3D. */
  properties?: Record<string, number>;
}

/** A call to a method of project/capture/game.gd, which stands in for a game. */
export interface GameCall {
  atSeconds: number;
  method: string;
  values?: unknown[];
}

/** One stretch of a capture. Runs follow each other, and each starts from the scenario's time 0. */
export interface Run {
  seconds: number;
  hasLevel: boolean;
  receiver: NamedPoint;
  /** Added to the receiver's place. */
  shift?: Point;
  /** The direction that the listener faces. */
  forwards: Point;
  /** The direction of the top of the listener's head. By default, +y. */
  up?: Point;
  sounds: PlannedSound[];
  calls?: GameCall[];
  /** An EarshotAmbience plays white noise throughout. */
  hasAmbience?: boolean;
}

export interface Cue {
  frame: number;
  do:
    | "set"
    | "add"
    | "remove"
    | "pose"
    | "listen"
    | "play"
    | "move"
    | "call"
    | "edit"
    | "ambience"
    | "load"
    | "freeze"
    | "unload";
  [detail: string]: unknown;
}

/** Pieces that one node holds. */
interface Part {
  group?: PieceGroup;
  pieces: Piece[];
}

function partsOf({ pieces }: Scenario): Part[] {
  const groups = [...new Set([undefined, ...pieces.map(({ group }) => group)])];
  return groups.map((group) => ({ group, pieces: pieces.filter((piece) => piece.group === group) }));
}

export class CuePlanner {
  readonly cues: Cue[] = [];
  /** Where the next run starts. */
  frame = 0;
  /** The state last sent for each object, as JSON, so that only changes become cues. */
  private readonly lastSent = new Map<string, string | undefined>();
  private readonly parts: Part[];
  private readonly baseSettings: Settings;

  constructor(
    private readonly scenario: Scenario,
    mode: OutputMode,
    private readonly framesPerSecond: number,
  ) {
    const { air } = scenario;
    this.parts = scenario.level ? [] : partsOf(scenario);
    this.baseSettings = {
      ...(scenario.level && NEUTRAL_SETTINGS),
      "earshot/output/mode": mode,
      "earshot/output/protection": false,
      "earshot/simulation/warn_if_empty": false,
      "earshot/air/temperature_c": air.temperatureCelsius,
      "earshot/air/humidity_percent": air.humidityPercent,
      "earshot/air/speed_of_sound": air.speedMetresPerSecond,
    };
  }

  /** The frames from a run's start to the first that is not before a time. */
  framesUntil(seconds: number): number {
    return Math.ceil(seconds * this.framesPerSecond - 1e-6);
  }

  /** Call it before each run. It adds frames only where a game's scene is loaded or unloaded. */
  prepare({ hasLevel }: Run): void {
    const { level } = this.scenario;
    const wasThere = this.lastSent.get("scene") === "true";
    if (!level || !this.hasChanged("scene", hasLevel)) return;
    if (this.frame === 0 && this.hasChanged("settings", this.baseSettings))
      this.cue("set", { settings: this.baseSettings });
    if (hasLevel || wasThere) this.cue(hasLevel ? "load" : "unload", { scene: level.scene });
    this.frame += this.framesUntil(LEVEL_SECONDS.playing);
    this.cue("freeze", {});
    this.frame += this.framesUntil(LEVEL_SECONDS.fading);
  }

  add(run: Run): void {
    const { scenario } = this;
    const start = this.frame;
    for (let step = 0; step < this.framesUntil(run.seconds); step++, this.frame++) {
      const seconds = step / this.framesPerSecond;
      const settings = { ...this.baseSettings, ...settingsAt(scenario, seconds) };
      if (this.hasChanged("settings", settings)) this.cue("set", { settings });
      this.placeLevel(run.hasLevel, seconds);
      if (this.hasChanged("ambience", run.hasAmbience || undefined))
        this.cue("ambience", { noise: run.hasAmbience && NOISE });
      const position = positionAt(scenario, run.receiver, seconds).map((value, i) => value + (run.shift?.[i] ?? 0));
      const head = { position, forwards: run.forwards, up: run.up ?? [0, 1, 0] };
      if (this.hasChanged("listener", head)) this.cue("listen", head);
      for (const { atSeconds, method, values = [] } of run.calls ?? [])
        if (this.framesUntil(atSeconds) === step) this.cue("call", { method, values });
      for (const [i, { source, atSeconds, ...sound }] of run.sounds.entries()) {
        const age = step - this.framesUntil(atSeconds);
        const place = { player: `${start}.${i}`, position: positionAt(scenario, source, seconds) };
        if (age < 0 || !this.hasChanged(place.player, place)) continue;
        if (age === 0) this.cue("play", { ...place, ...sound });
        else if (sound.tone) this.cue("move", place);
      }
    }
  }

  private placeLevel(hasLevel: boolean, seconds: number): void {
    for (const [part, { group, pieces }] of this.parts.entries()) {
      const moves = group && this.scenario.motion.has(group.name);
      const wanted = moves ? poseAt(this.scenario, group, seconds) : (pieces[0]?.pose ?? IDENTITY_POSE);
      const pose = hasLevel ? wanted : undefined;
      const wasThere = this.lastSent.get(`part ${part}`) !== undefined;
      if (pose && wasThere) this.editGrids(part, seconds);
      if (!this.hasChanged(`part ${part}`, pose)) continue;
      if (!pose) this.cue("remove", { part });
      else if (wasThere) this.cue("pose", { part, pose });
      else {
        const bare = pieces.map((piece) => (piece.kind === "voxels" ? { ...piece, edits: [] } : piece));
        this.cue("add", { part, pose, pieces: bare, authored: group ? [] : this.scenario.authored });
        this.editGrids(part, seconds, true);
      }
    }
  }

  private editGrids(part: number, seconds: number, isNew = false): void {
    for (const [index, piece] of this.parts[part].pieces.entries()) {
      const grid = piece.kind === "voxels" && gridAt(piece, seconds);
      if (grid && (this.hasChanged(`grid ${part} ${index}`, grid.edits.length) || isNew))
        this.cue("edit", { part, index, cells: Buffer.from(cellsOf(grid)).toString("base64") });
    }
  }

  private hasChanged(thing: string, state: unknown): boolean {
    const [before, now] = [this.lastSent.get(thing), JSON.stringify(state)];
    this.lastSent.set(thing, now);
    return now !== before;
  }

  private cue(action: Cue["do"], details: object): void {
    this.cues.push({ frame: this.frame, do: action, ...details });
  }
}
