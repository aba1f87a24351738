import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { recordMovie } from "../../analysis/capture/movie.ts";
import { bundleGame } from "../../cli/bundle/bundle.ts";
import { buildAddon } from "../../support/build/cmake.ts";
import { root } from "../../support/paths.ts";
import { exportGame } from "../godot/exported.ts";
import { levelDb, recordingOf } from "../godot/godot.ts";
import { withoutLoadLeak } from "../godot/scripts.ts";
import { play, scratchGame } from "./game.ts";

beforeAll(buildAddon);

async function bundledGame(settings?: string): Promise<string> {
  const project = scratchGame(settings);
  await bundleGame(project, { check: false });
  return project;
}

const runCheck = async (name: string, settings?: string) => play(await bundledGame(settings), ["--", name]);

const ENGINE = {
  values: {
    turned: [1, 2, 2],
    length: 5,
    colour: true,
    isVector: true,
    text: "(0.0, 1.0, 0.0)",
    utilities: [2.5, "2", "2.0"],
    map: "{Color(1,0,0,1):1}",
    fromMap: [[7, "seven"]],
    record: '{"x":1,"y":2,"z":3}',
  },
  objects: {
    faces: [0, 0, 2],
    isSame: [true, true],
    kinds: [true, false],
    height: 2,
    image: 18,
    singletons: [true, false, 1, 2],
  },
  misuse: [
    expect.stringContaining('no property "positon"'),
    expect.stringContaining("Vector3.x cannot be changed"),
    expect.stringContaining("not defined for (Vector3, int)"),
    ...["look_at() needs 1", "dot() needs 1", "from_hsv() needs 3", "create_empty() needs 4"].map((text) =>
      expect.stringContaining(text),
    ),
    expect.stringContaining("no Vector3 is made of (Object)"),
    expect.stringContaining("has been freed"),
    false,
    expect.stringContaining("Godot has no RenderingServer yet"),
  ],
  gdscript: [4, 11, [4, "four"], null, 6],
};

const NODES = {
  loaded: [true, 2.5, 0.5, true, "unlabelled"],
  fromGdscript: ["swings sideways", "swings sideways", [true, false], 3.5, 1, true],
  made: ["front", 4, true, 7, "unlabelled"],
  twin: true,
  calls: [4, 4],
  threaded: [8, 4, 0.5],
};

test("a game has Godot's values, objects, singletons and GDScript's members, and quits cleanly holding them", async () => {
  const { reports, complaints, status, log } = await runCheck("useEngine");
  expect({ complaints, status }, log).toEqual({ complaints: [], status: 0 });
  expect(reports).toEqual({ ...ENGINE, wrongType: "Node3D.position cannot be set to up" });
});

test("its classes are nodes: loaded from scenes, packed, inherited, built on threads, and typed in GDScript", async () => {
  const { reports, complaints, log } = await runCheck("useNodes");
  expect(complaints, log).toEqual([]);
  expect(reports).toEqual(NODES);
});

test("any call to Godot may wait for a thread that runs the game's TypeScript", async () => {
  const { reports, complaints, status, log } = await runCheck("useThreads");
  expect({ complaints: withoutLoadLeak(complaints), status }, log).toEqual({ complaints: [], status: 0 });
  expect(reports).toEqual({
    inMethod: true,
    inAccessors: true,
    polled: true,
    frames: [4, 5, 6],
    made: 200,
    resumedOnMainThread: true,
  });
});

const placesIn = (log: string) => [...log.matchAll(/^ +at: .*\((.*)\)$/gm)].map(([, place]) => place);

function placeOf(module: string, words: string): string {
  const lines = readFileSync(join(root, `tests/scripting/project/src/${module}.ts`), "utf8").split("\n");
  return `res://src/${module}.ts:${lines.findIndex((line) => line.includes(words)) + 1}`;
}

test("a fault is named once, with its TypeScript file and line, and the game reaches only the language", async () => {
  const { reports, complaints, log } = await runCheck("useFaults");
  expect(complaints, log).toEqual([
    "ERROR: TypeError: Deaf._input is a field, so Godot will not call it. Make it a method.",
    "ERROR: Error: thrown after an await",
    "ERROR: RangeError: thrown in every frame",
  ]);
  expect(placesIn(log)).toEqual(
    ["register(Deaf", "after an await", "in every frame"].map((words) => placeOf("faults", words)),
  );
  expect(reports.refusals).toEqual(
    [
      "a class that extends Node",
      "register(Item): it extends Resource, which is no node",
      "Add one as a child",
      "Godot has a class Timer already",
      'Did you mean "float"?',
      "Node3D has a property position already",
      "it has no method light",
      "Godot would not call _get",
      "called twice",
      "new Node3D() comes before Godot has started",
      "Godot has no ResourceLoader yet",
      "call register(Stray)",
      "comes too late",
    ].map((text) => expect.stringContaining(text)),
  );
  const LANGUAGE = /^([A-Z]\w*|globalThis|undefined|eval|parse\w+|is\w+|(de|en)codeURI\w*|(un)?escape|atob|btoa)$/;
  const others = reports.reach.globals.filter((name: string) => !LANGUAGE.test(name));
  expect(others.sort()).toEqual(["console", "performance", "queueMicrotask"]);
  expect(reports.reach.imported).toBe(false);
});

test("so is a thrown value that is no Error, an error of the game's own class, and a result that Godot refuses", async () => {
  const { complaints, log } = await runCheck("useLines");
  const expected = [
    ["a text", '"a text"'],
    ["a later text", '"a later text"'],
    ["a rejection", '"a rejection"'],
    ["Error: of its own class", '"of its own class"'],
    ["Error: of a subclass", '"of a subclass"'],
    ["TypeError: Godot cannot take what a function returned: a value is nested too deeply", "() => loop"],
    [
      "TypeError: Godot cannot take what Culprit.destination returned: cannot convert here to Vector3",
      "destination() {",
    ],
    ["TypeError: Godot cannot take what Culprit.get_aim returned: cannot convert there to Vector3", "register(Culprit"],
  ];
  expect(complaints, log).toEqual(expected.map(([message]) => `ERROR: ${message}`));
  expect(placesIn(log), log).toEqual(expected.map(([, words]) => placeOf("lines", words)));
});

test("a call that Godot refuses says why, and leaves the object alive", async () => {
  const { reports, log } = await runCheck("useRefusedCalls");
  expect(reports.refused, log).toEqual([
    "Godot: call() names a method that does not exist",
    expect.stringContaining("Resource.free(): it is reference counted"),
    expect.stringContaining("Node.free(): it is in one of its own signals or methods. Use queue_free()"),
    "nothing",
    "Godot: the object has been freed",
  ]);
});

async function runaways(name: string, settings: string) {
  const outcome = await runCheck(name, settings);
  return {
    ...outcome,
    said: Object.fromEntries(outcome.log.split("TRYING ").map((part) => [part.split("\n")[0], part])),
  };
}

test("a script that runs away in time is stopped by its line, and the rest of the game goes on", async () => {
  const { reports, said, log, status } = await runaways("useTime", "scripts/watchdog_seconds=1.0");
  for (const name of ["loop", "slowCalls", "pattern"]) {
    expect(reports[name], log).toEqual([1, 0]);
    expect(said[name]).toMatch(
      /ran for over 1 s \(earshot\/scripts\/watchdog_seconds\).*\n.*res:\/\/src\/limits\.ts:\d/,
    );
  }
  expect(said.promises).toContain("ran for over 1 s");
  expect({ status, slow: reports.oneSlowCall }).toEqual({ status: 0, slow: [1, 1] });
});

test("a script that runs away in memory throws, and the game and the addon go on", async () => {
  const { reports, said, log, status } = await runaways("useMemory", "scripts/memory_mb=16");
  expect(said.recurse).toMatch(/stack size/);
  // A fault with no room left to name its line is logged only the first time.
  for (const name of ["oneLargeArray", "manyObjects"]) expect(said[name]).toContain("need more than their 16 MB");
  const failing = [3, 0];
  expect({ status, ...reports }, log).toEqual({
    status: 0,
    recurse: failing,
    oneLargeArray: failing,
    manyObjects: failing,
    manyArrays: failing,
    deepEnough: [1, 1],
    addon: true,
  });
});

test.each([
  ["is not a bundle", () => "print(1)"],
  ["is cut short", (text: string) => text.slice(0, 4000)],
  ["has format 2, and this Earshot reads only up to 1", (text: string) => text.replace("format 1", "format 2")],
])("Godot says of a bad file that it %s", async (fault, damage) => {
  const project = await bundledGame();
  writeFileSync(join(project, "game.js"), damage(readFileSync(join(project, "game.js"), "utf8")));
  const { log } = await play(project, ["--quit"]).catch((error) => ({ log: error.message }));
  expect(log).toContain(`earshot/scripts/bundle names res://game.js, which ${fault}.`);
});

test("the editor keeps a game's nodes whole and does not run them", async () => {
  const project = await bundledGame();
  const script = [
    "@tool",
    "extends EditorPlugin",
    "func _ready() -> void:",
    '\tvar main: Node = load("res://main.tscn").instantiate()',
    "\tadd_child(main)",
    "\tvar scene := PackedScene.new()",
    "\tscene.pack(main)",
    '\tResourceSaver.save(scene, "res://saved.tscn")',
  ];
  writeFileSync(join(project, "addons/saver.gd"), script.join("\n"));
  writeFileSync(
    join(project, "addons/plugin.cfg"),
    '[plugin]\nname="a"\ndescription=""\nauthor=""\nversion="1"\nscript="saver.gd"',
  );
  const settings = readFileSync(join(project, "project.godot"), "utf8");
  const enabled = '[editor_plugins]\nenabled=PackedStringArray("res://addons/plugin.cfg")\n';
  writeFileSync(join(project, "project.godot"), settings + enabled);
  const { reports, complaints, log } = await play(project, ["--import", "--", "useNodes"]);
  expect({ reports, complaints }, log).toEqual({ reports: {}, complaints: [] });
  expect(readFileSync(join(project, "saved.tscn"), "utf8")).toMatch(
    /type="SlidingDoor".*\n(speed = 2.5\n|tint = Color\(1, 0.5, 0, 1\)\n|partner = NodePath\("..\/Partner"\)\n){3}/,
  );
});

test("an export runs the same game, and it plays through Earshot", async () => {
  const project = await bundledGame();
  const folder = join(project, ".export");
  const game = await exportGame(project, folder);
  const args = ["--", "useSound", "useEngine", "useNodes"];
  const { audio, log } = await recordMovie({ project: folder, game, args, timeoutSeconds: 200 });
  const { reports, complaints, take } = recordingOf(audio, log);
  expect(complaints, log).toEqual([]);
  expect(reports).toMatchObject({ ...ENGINE, ...NODES });
  expect(reports.occlusion).toBeGreaterThan(15);
  expect(Math.abs(levelDb(take("open")) - levelDb(take("walled")) - reports.occlusion)).toBeLessThan(3);
});
