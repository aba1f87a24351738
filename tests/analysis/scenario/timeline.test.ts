import { Quaternion, Vector3 } from "three";
import { describe, expect, test } from "vitest";
import { defineScenario, loadScenario, parseScenario } from "../../../analysis/scenario/load.ts";
import { TEST_SCENES, testSceneFile } from "../../../analysis/scenario/test-scenes.ts";
import { frozenAt, momentsOf, positionAt, settingsAt } from "../../../analysis/scenario/timeline.ts";

const VALID = `{
  "geometry": [{ "type": "box", "min": [1, 0, 0], "size": [1, 2, 0.04], "name": "door", "hinge": [1, 0, 0] }],
  "sources": { "a": [1, 1, 1] },
  "receivers": { "b": [4, 1, 1] },
  "motion": {
    "door": [{ "at": 2, "turn_degrees": 90 }, { "at": 3, "present": false }],
    "b": [{ "at": 2, "position": [6, 1, 1] }, { "at": 4, "position": [9, 1, 1], "jump": true }]
  },
  "shots": { "swung": 2, "gone": 3 },
  "settings": [{ "at": 1, "set": { "earshot/simulation/early": "ism" } }],
  "checks": [{ "type": "isolation", "witness": "a", "within_db": 1 }]
}`;
const scenario = parseScenario(VALID, "room.json");

test.for(TEST_SCENES)("%s is a scenario that sets bounds", (name) => {
  const { comparesResponses, checks } = loadScenario(testSceneFile(name));
  expect(comparesResponses || checks.length > 0).toBe(true);
});

test("a receiver glides between keys, waits for a jump, and stays at its last place", () => {
  const xs = [0, 1, 3.9, 4, 9].map((seconds) => positionAt(scenario, scenario.receivers[0], seconds)[0]);
  expect(xs).toEqual([4, 5, 6, 9, 9]);
});

test("each shot has the pieces of its time: a door turns anticlockwise about its hinge, and then is gone", () => {
  const [swung, gone] = momentsOf(scenario);
  const { rotation = [], offset = [] } = swung.pieces[0].pose ?? {};
  const tip = new Vector3(2, 0, 0).applyQuaternion(new Quaternion(...rotation)).add(new Vector3(...offset));
  expect(tip.distanceTo(new Vector3(1, 0, -1))).toBeLessThan(1e-12);
  expect([gone.name, gone.pieces]).toEqual(["room, gone", []]);
});

test("a setting holds from its time on", () => {
  expect([0.9, 1].map((seconds) => settingsAt(scenario, seconds))).toEqual([{}, { "earshot/simulation/early": "ism" }]);
});

test("what is at NaN cannot be measured", () => {
  const spots = { sources: { a: [0, 0, 0] }, receivers: { b: [1, 0, 0] } };
  const lost = defineScenario({ geometry: [], ...spots, motion: { a: [{ at: 0, position: "nan" }] } });
  expect(() => frozenAt(lost)).toThrow('"a" is at NaN at 0.15 s');
});

describe("an error names the line and the cure", () => {
  const isolation = '"type": "isolation", "witness": "a", "within_db": 1';
  test.for([
    ['"door": [', '"dor": [', 'room.json:6: motion.dor: "dor" is no source, receiver or piece. Did you mean "door"?'],
    ['"at": 3', '"at": 1', "room.json:6: motion.door: the times must rise."],
    ['"turn_degrees": 90', '"position": [1, 1, 1]', "motion.door[0].position: a piece takes move, turn_degrees"],
    ['"name": "door"', '"name": "b"', '"door" is no source, receiver or piece'],
    ['"name": "door", ', "", "room.json:2: geometry[0]: a piece with a body or a hinge needs a name."],
    ['"gone": 3', '"gone": 2', "room.json:9: shots: two have the same time."],
    ["simulation/early", "simulation/erly", 'is no setting. Did you mean "earshot/simulation/early"?'],
    ['"ism"', "true", "expected a string."],
    ['"ism"', '"trased"', '"trased" is no choice. Did you mean "traced"?'],
    ['"witness": "a"', '"witness": "b"', 'room.json:11: checks[0].witness: "b" is no source.'],
    ['"isolation"', '"isolate"', 'checks[0].type: "isolate" is no type. Did you mean "isolation"?'],
    [isolation, '"type": "leak"', "room.json:11: checks[0].under_db: missing"],
    [isolation, '"type": "artefacts", "seconds": 2, "under_db": -60, "phases": { "x": 3 }', "starts after the tone"],
    [isolation, '"type": "steps", "from": [0, 0, 0], "to": [0, 0, 0], "every_metres": 1, "within_db": 1', "1 to 1000"],
  ] as const)("%s as %s", ([right, wrong, message]) => {
    expect(() => parseScenario(VALID.replace(right, wrong), "room.json")).toThrow(message);
  });
});
