// Where everything is at a given time.
import { MathUtils, Quaternion, Vector3 } from "three";
import { UserError } from "../../support/user-error.ts";
import type { Keyframe, NamedPoint, PieceGroup, Point, Pose, Scenario, Settings, VoxelPiece } from "./scenario.ts";

/** Frame times may fall short of a key's by rounding. */
const ROUNDING_SECONDS = 1e-9;
const UP = new Vector3(0, 1, 0);

/** `rest` is the value at time 0, unless a key says otherwise. Nothing glides to or from NaN. */
function valueAt(
  keys: Keyframe[],
  pick: (key: Keyframe) => number[] | undefined,
  rest: number[],
  seconds: number,
): number[] {
  let [from, fromSeconds] = [rest, 0];
  for (const key of keys) {
    const to = pick(key);
    if (!to) continue;
    if (key.atSeconds > seconds + ROUNDING_SECONDS) {
      if (key.jumps || to.some(Number.isNaN)) break;
      const share = MathUtils.clamp((seconds - fromSeconds) / (key.atSeconds - fromSeconds), 0, 1);
      return from.map((value, i) => value + share * (to[i] - value));
    }
    [from, fromSeconds] = [to, key.atSeconds];
  }
  return from;
}

export function positionAt({ motion }: Scenario, { name, position }: NamedPoint, seconds: number): Point {
  return valueAt(motion.get(name) ?? [], (key) => key.position, position, seconds) as Point;
}

/** Undefined while the group is not there. */
export function poseAt({ motion }: Scenario, { name, hinge }: PieceGroup, seconds: number): Pose | undefined {
  const keys = motion.get(name) ?? [];
  const presence = keys.findLast((key) => key.isPresent !== undefined && key.atSeconds <= seconds + ROUNDING_SECONDS);
  if (presence?.isPresent === false) return undefined;
  const [degrees] = valueAt(
    keys,
    (key) => (key.turnDegrees === undefined ? undefined : [key.turnDegrees]),
    [0],
    seconds,
  );
  const move = new Vector3(...valueAt(keys, (key) => key.move, [0, 0, 0], seconds));
  const turn = new Quaternion().setFromAxisAngle(UP, MathUtils.degToRad(degrees));
  const offset = move.add(new Vector3(...hinge)).sub(new Vector3(...hinge).applyQuaternion(turn));
  return { rotation: [turn.x, turn.y, turn.z, turn.w], offset: offset.toArray() };
}

export function settingsAt({ settings }: Scenario, seconds: number): Settings {
  const past = settings.filter(({ atSeconds }) => atSeconds <= seconds + ROUNDING_SECONDS);
  return Object.assign({}, ...past.map(({ values }) => values));
}

/** With the edits that have been made by then, and none to come. */
export function gridAt(grid: VoxelPiece, seconds: number): VoxelPiece {
  if (grid.edits.every(({ atSeconds }) => atSeconds === 0)) return grid;
  const made = grid.edits.filter(({ atSeconds }) => atSeconds <= seconds + ROUNDING_SECONDS);
  return { ...grid, edits: made.map((edit) => ({ ...edit, atSeconds: 0 })) };
}

/** The pieces that are there, in their poses. */
function piecesAt(scenario: Scenario, seconds: number): Scenario["pieces"] {
  return scenario.pieces.flatMap((given) => {
    const piece = given.kind === "voxels" ? gridAt(given, seconds) : given;
    if (!piece.group || !scenario.motion.has(piece.group.name)) return [piece];
    const pose = poseAt(scenario, piece.group, seconds);
    return pose ? [{ ...piece, pose }] : [];
  });
}

/** The scenario as it stands at one time, with nothing left to move. */
export function frozenAt(scenario: Scenario, seconds = scenario.shots[0].atSeconds): Scenario {
  const frozen = (point: NamedPoint) => {
    const position = positionAt(scenario, point, seconds);
    if (position.some(Number.isNaN)) {
      throw new UserError(`${scenario.name}: "${point.name}" is at NaN at ${seconds} s, where it cannot be measured.`);
    }
    return { ...point, position };
  };
  return {
    ...scenario,
    pieces: piecesAt(scenario, seconds),
    sources: scenario.sources.map(frozen),
    receivers: scenario.receivers.map(frozen),
    motion: new Map(),
    settings: [{ atSeconds: 0, values: settingsAt(scenario, seconds) }],
  };
}

/** One still scenario for each shot. */
export function momentsOf(scenario: Scenario): Scenario[] {
  return scenario.shots.map(({ name, atSeconds }) => ({
    ...frozenAt(scenario, atSeconds),
    name: scenario.shots.length > 1 ? `${scenario.name}, ${name}` : scenario.name,
  }));
}
