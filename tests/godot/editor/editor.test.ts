// With EARSHOT_SCREENSHOTS naming a folder, the editor gets a window and saves what it shows there.
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { buildAddon } from "../../../support/build/cmake.ts";
import { runGodot } from "../../../support/godot/run.ts";
import { inProject, type Outcome, outcomeOf } from "../godot.ts";

let editor: Outcome;
beforeAll(async () => {
  await buildAddon();
  const screenshots = process.env.EARSHOT_SCREENSHOTS;
  const settings = {
    "editor_plugins/enabled": 'PackedStringArray("res://addons/tester/plugin.cfg")',
    "earshot/adopt_players": true,
  };
  const { output, status } = await inProject({ settings }, (project) => {
    const home = join(project, ".home");
    const env = { XDG_CONFIG_HOME: home, XDG_DATA_HOME: home, XDG_CACHE_HOME: home };
    const args = [
      "--editor",
      ...(screenshots ? ["--single-window", "--audio-driver", "Dummy", "--", screenshots] : []),
    ];
    return runGodot({ project, args, env, window: Boolean(screenshots), timeoutSeconds: 500 });
  });
  editor = outcomeOf(output);
  expect({ status, complaints: editor.complaints }, output).toEqual({ status: 0, complaints: [] });
});

/** A scene file with some of its players' types changed, and nothing else. */
function retyped(scene: string, ...names: string[]): string {
  return names.reduce(
    (text, name) => text.replace(`name="${name}" type="AudioStreamPlayer3D"`, `name="${name}" type="EarshotPlayer3D"`),
    scene,
  );
}

const linesOf = (scene: string) =>
  scene
    .replace(/ unique_id=\d+/g, "")
    .split("\n")
    .sort();

test("converting keeps properties, scripts, groups, children, signals and references, and can be undone", () => {
  const { original, selected, undone } = editor.reports;
  expect(original).toContain('signal="timeout"');
  expect(linesOf(selected)).toEqual(linesOf(retyped(original, "Radio")));
  expect(undone).toEqual(original);
});

test("converting all says why some cannot be", () => {
  const { original, all, dialog } = editor.reports;
  expect(linesOf(all)).toEqual(linesOf(retyped(original, "Radio", "Plain")));
  expect(dialog).toMatch(/Converted 2 of 4/);
  expect(dialog).toMatch(/Gun: its script res:\/\/editing\/gun\.gd extends AudioStreamPlayer3D/);
  expect(dialog).toMatch(/Held: Level holds it in "strict"/);
});

test("the material picker tags a body, with undo", () => {
  expect(editor.reports).toMatchObject({ picked: "brick", unpicked: false });
});

test("a convolution is added from a bus's menu, shows its properties, and is heard", () => {
  const { shown, peak } = editor.reports.convolution;
  expect(shown).toEqual(expect.arrayContaining(["response", "response_file", "dry", "wet"]));
  // A steady 0.5, through a response of 0.25, at the first wet level.
  expect(peak).toBeCloseTo(0.5 * 0.25 * 0.5, 3);
});

test("every class has its help", () => {
  const { help } = editor.reports;
  expect(Object.keys(help)).toEqual(expect.arrayContaining(["Earshot", "EarshotMaterial", "EarshotPlayer3D"]));
  for (const [name, page] of Object.entries(help)) expect(page, name).not.toMatch(/currently no description/);
  expect(help.EarshotPlayer3D).toContain("The audio bus that the sound and its reverb play on.");
});

test("it is silent and idle", () => {
  expect(editor.reports.idle).toEqual([expect.objectContaining({ voices: 0, bodies: 0, ticks: 0 }), 1]);
});
