// Reads a scenario file's motion, settings, shots and checks, and refuses what names nothing.
import type { JSONPath } from "jsonc-parser";
import { SETTINGS, type Setting } from "../../ts/shared/settings-table.ts";
import type { CheckEntry } from "./check-schema.ts";
import type { JsonDocument } from "./document.ts";
import { expectName } from "./expect-name.ts";
import { toYUp } from "./geometry.ts";
import { validateMeasured } from "./measured.ts";
import type { Keyframe, Piece, Scenario } from "./scenario.ts";
import type { ScenarioFile } from "./schema.ts";

const MAX_STEPS = 1000;

function expectRising(document: JsonDocument, path: JSONPath, seconds: number[]): void {
  if (seconds.some((time, i) => i > 0 && time <= seconds[i - 1])) document.fail(path, "the times must rise.");
}

export function readMotion(document: JsonDocument, file: ScenarioFile, pieces: Piece[]): Scenario["motion"] {
  const groups = [...new Set(pieces.flatMap(({ group }) => (group ? [group.name] : [])))];
  const known = [...Object.keys(file.sources), ...Object.keys(file.receivers), ...groups];
  const trajectories = Object.entries(file.motion).map(([name, given]): [string, Keyframe[]] => {
    const path = ["motion", name];
    expectName(document, path, name, "source, receiver or piece", known);
    if (known.indexOf(name) !== known.lastIndexOf(name)) document.fail(path, "two things have this name.");
    expectRising(
      document,
      path,
      given.map(({ at }) => at),
    );
    const foreign = groups.includes(name) ? (["position"] as const) : (["move", "turn_degrees", "present"] as const);
    const keys = given.map((key, i): Keyframe => {
      const wrong = foreign.find((field) => key[field] !== undefined);
      if (wrong)
        document.fail([...path, i, wrong], "a piece takes move, turn_degrees and present; the rest take position.");
      const position = key.position === "nan" ? [Number.NaN, Number.NaN, Number.NaN] : key.position;
      return {
        atSeconds: key.at,
        jumps: key.jump,
        position: position && toYUp(position, file.up),
        move: key.move && toYUp(key.move, file.up),
        turnDegrees: key.turn_degrees,
        isPresent: key.present,
      };
    });
    return [name, keys];
  });
  return new Map(trajectories);
}

export function readSettings(document: JsonDocument, file: ScenarioFile): Scenario["settings"] {
  const table = new Map<string, Setting<unknown>>(Object.values(SETTINGS).map((setting) => [setting.path, setting]));
  expectRising(
    document,
    ["settings"],
    file.settings.map(({ at }) => at),
  );
  return file.settings.map(({ at, set }, i) => {
    for (const [name, value] of Object.entries(set)) {
      const path = ["settings", i, "set", name];
      expectName(document, path, name, "setting", [...table.keys()]);
      const { default: usual, choices } = table.get(name) ?? {};
      if (typeof value !== typeof usual) document.fail(path, `expected a ${typeof usual}.`);
      if (choices) expectName(document, path, String(value), "choice", [...choices]);
    }
    return { atSeconds: at, values: set };
  });
}

export function readShots(document: JsonDocument, { shots }: ScenarioFile): Scenario["shots"] {
  const named = Array.isArray(shots) ? shots.map((at) => [`${at} s`, at] as const) : Object.entries(shots);
  if (named.length === 0) document.fail(["shots"], "give at least one.");
  const ordered = named.map(([name, atSeconds]) => ({ name, atSeconds })).sort((a, b) => a.atSeconds - b.atSeconds);
  if (new Set(named.map(([, at]) => at)).size < named.length) document.fail(["shots"], "two have the same time.");
  return ordered;
}

/** With their points turned to y up. */
export function readChecks(document: JsonDocument, file: ScenarioFile): CheckEntry[] {
  return file.checks.map((check, i) => {
    const path = ["checks", i];
    if (check.type === "direct") {
      for (const name of check.sums.flatMap(({ receiver, of }) => [receiver, ...of])) {
        expectName(document, [...path, "sums"], name, "receiver", Object.keys(file.receivers));
      }
    }
    if (check.type === "isolation") {
      expectName(document, [...path, "witness"], check.witness, "source", Object.keys(file.sources));
    }
    if (check.type === "measured") {
      validateMeasured(document, file, check, path);
    }
    if (check.type === "artefacts") {
      const starts = Object.values(check.phases);
      expectRising(document, [...path, "phases"], starts);
      if (starts.some((at) => at >= check.seconds)) document.fail([...path, "phases"], "one starts after the tone.");
    }
    if (check.type === "ambience") {
      if (check.until <= check.from) document.fail([...path, "until"], "it must be later than from.");
      const { direction } = check;
      return direction?.towards
        ? { ...check, direction: { ...direction, towards: toYUp(direction.towards, file.up) } }
        : check;
    }
    if (check.type === "steps") {
      const steps = Math.hypot(...check.from.map((value, axis) => value - check.to[axis])) / check.every_metres;
      if (steps < 1 || steps > MAX_STEPS) document.fail(path, `the line must hold 1 to ${MAX_STEPS} steps.`);
      return { ...check, from: toYUp(check.from, file.up), to: toYUp(check.to, file.up) };
    }
    return "towards" in check && check.towards ? { ...check, towards: toYUp(check.towards, file.up) } : check;
  });
}
