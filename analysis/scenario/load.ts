// Turns a scenario file into a `Scenario`, and refuses positions that cannot be measured.
import { basename, extname } from "node:path";
import { Euler, MathUtils, Quaternion, Triangle, Vector3 } from "three";
import { readInputText } from "../../support/read-input.ts";
import { JsonDocument } from "./document.ts";
import { GeometryReader, toYUp } from "./geometry.ts";
import { LIMITS } from "./limits.ts";
import { readMeasured } from "./measured.ts";
import { readChecks, readMotion, readSettings, readShots } from "./read-timeline.ts";
import type { ExportedScene } from "./scenario.ts";
import {
  type Bounds,
  DEFAULT_ENVELOPE_BOUNDS,
  DEFAULT_TOLERANCES,
  distanceMetres,
  type Piece,
  type Point,
  type Pose,
  pairsOf,
  type Scenario,
  TAKES,
  type Tolerances,
} from "./scenario.ts";
import { type ScenarioFile, type ScenarioInput, scenarioSchema } from "./schema.ts";
import { idAt } from "./voxels.ts";

/** Closer than this, a point source has no meaningful level. */
const MIN_PAIR_METRES = 0.01;

function placementOf({ turn_degrees, offset, up }: ScenarioFile): Pose {
  const [x, y, z] = turn_degrees.map(MathUtils.degToRad);
  const turn = new Quaternion().setFromEuler(new Euler(x, y, z, "ZYX"));
  return { rotation: [...toYUp([turn.x, turn.y, turn.z], up), turn.w], offset: toYUp(offset, up) };
}

function tolerancesOf({ tolerances = {} }: ScenarioFile): Tolerances {
  const bounds = (given: Bounds | null | undefined, usual: Bounds) =>
    given === null ? usual.map(() => null) : (given ?? usual);
  const { envelope } = tolerances;
  return {
    lateDecayPercent: bounds(tolerances.late_decay_percent, DEFAULT_TOLERANCES.lateDecayPercent),
    reflectedDb: bounds(tolerances.reflected_db, DEFAULT_TOLERANCES.reflectedDb),
    headphonesReflectedDb: bounds(tolerances.headphones_reflected_db, DEFAULT_TOLERANCES.headphonesReflectedDb),
    envelope: envelope && {
      windowDb: bounds(envelope.window_db, DEFAULT_ENVELOPE_BOUNDS.windowDb),
      clarityDb: bounds(envelope.clarity_db, DEFAULT_ENVELOPE_BOUNDS.clarityDb),
      edtPercent: bounds(envelope.edt_percent, DEFAULT_ENVELOPE_BOUNDS.edtPercent),
      t30Percent: bounds(envelope.t30_percent, DEFAULT_ENVELOPE_BOUNDS.t30Percent),
      repeats: envelope.repeats,
    },
  };
}

function isInside(piece: Piece, position: Point): boolean {
  if (piece.kind === "voxels")
    return (
      idAt(
        piece,
        position.map((value, axis) => Math.floor((value - piece.min[axis]) / piece.cellMetres)),
      ) > 0
    );
  if (piece.kind === "box")
    return position.every((value, axis) => value >= piece.min[axis] && value <= piece.max[axis]);
  if (piece.fill !== "convex") return false;
  const corner = (at: number) => new Vector3().fromArray(piece.corners, at);
  const point = new Vector3(...position);
  for (let i = 0; i < piece.corners.length; i += 9) {
    const face = new Triangle(corner(i), corner(i + 3), corner(i + 6));
    if (face.getNormal(new Vector3()).dot(point.clone().sub(face.a)) > 0) return false;
  }
  return true;
}

/** The files that a scenario names and that must be read asynchronously. */
export interface LoadedAssets {
  meshes?: Map<string, Map<string, number[]>>;
  scene?: ExportedScene;
}

export function scenarioOf(document: JsonDocument, file: ScenarioFile, { meshes, scene }: LoadedAssets = {}): Scenario {
  const geometry = new GeometryReader(document, file, meshes);
  const pieces = scene?.pieces ?? geometry.pieces();
  const namedPoints = (key: "sources" | "receivers") =>
    Object.entries(file[key]).map(([name, given]) => {
      const position = typeof given === "string" ? scene?.places.get(given) : toYUp(given, file.up);
      if (!position)
        document.fail([key, name], scene ? `the scene has no Node3D at "${given}".` : "expected [x, y, z]");
      if (pieces.some((piece) => isInside(piece, position))) document.fail([key, name], "it lies in or on a solid.");
      return { name, position };
    });
  const scenario: Scenario = {
    name: file.name ?? basename(document.file, extname(document.file)),
    description: file.description,
    pieces,
    authored: geometry.authored(),
    placement: placementOf(file),
    air:
      scene && !document.has(["air"])
        ? scene.air
        : {
            temperatureCelsius: file.air.temperature_c,
            humidityPercent: file.air.humidity_percent,
            speedMetresPerSecond: file.air.speed_of_sound,
          },
    sources: namedPoints("sources"),
    receivers: namedPoints("receivers"),
    motion: readMotion(document, file, pieces),
    settings: readSettings(document, file),
    shots: readShots(document, file),
    tolerances: tolerancesOf(file),
    comparesResponses: file.checks.length === 0 || file.tolerances !== undefined,
    takes: TAKES.filter((take) => file.takes.includes(take)),
    checks: readChecks(document, file),
    bandsHz: file.bands_hz,
    measured: readMeasured(file),
    level: scene?.level,
  };
  const touching = pairsOf(scenario).find((pair) => distanceMetres(pair) < MIN_PAIR_METRES);
  if (touching) {
    const message = `it is within ${MIN_PAIR_METRES} m of the source "${touching.source.name}".`;
    document.fail(["receivers", touching.receiver.name], message);
  }
  return scenario;
}

/** `fileName` names the text in errors, and mesh files are found relative to it. */
export function parseScenario(text: string, fileName: string): Scenario {
  const document = new JsonDocument(fileName, text);
  return scenarioOf(document, document.read(scenarioSchema));
}

/** For one that names no glTF file and no Godot scene. `openScenario` reads any. */
export function loadScenario(file: string): Scenario {
  return parseScenario(readInputText(file, LIMITS.scenarioMegabytes), file);
}

/** A scenario written in code, checked like a file. */
export function defineScenario(input: ScenarioInput): Scenario {
  return parseScenario(JSON.stringify(input, null, 2), "scenario.json");
}
