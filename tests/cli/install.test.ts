import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { filesUnder, RECORD_FILE } from "../../support/godot/addon-files.ts";
import { HIDING_FILE, hidePackages } from "../../support/godot/hide-packages.ts";
import { installAddon } from "../../support/godot/install-addon.ts";
import { runGodot } from "../../support/godot/run.ts";
import { scratchFolder } from "../analysis/support.ts";
import { exportProject } from "../godot/exported.ts";
import { earshot } from "./earshot.ts";

const scratch = scratchFolder();
const GODOT_4 = { "project.godot": "config_version=5\n" };
const LISTING = 'linux.x86_64.single = "bin/a.so"\nwindows.x86_64.single = "bin/a.dll"\n';
const ADDON = { "earshot.gdextension": LISTING, "bin/a.so": "new", "icon.svg": "new" };

function folderOf(files: Record<string, string>, folder = mkdtempSync(join(scratch, "a folder "))): string {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
  return folder;
}

function contentsOf(folder: string): Record<string, string> {
  const paths = filesUnder(folder).filter((path) => path !== RECORD_FILE);
  return Object.fromEntries(paths.map((path) => [path, readFileSync(join(folder, path), "utf8")]));
}

test("a project's first import ends well, its scripts find Earshot, and a second install changes nothing", async () => {
  const script =
    'extends SceneTree\nfunc _init() -> void:\n\tprint("SIZE ", EarshotMaterial.new().thickness > 0)\n\tquit()\n';
  const project = folderOf({ ...GODOT_4, "check.gd": script });
  const first = await earshot(["install", project, "--json"]);
  expect(first.status, first.output).toBe(0);
  expect(JSON.parse(first.stdout)).toMatchObject({ previous_version: null, backup: null, removed: [], notes: [] });
  const godot = (...args: string[]) => runGodot({ project, args, window: false, timeoutSeconds: 200 });
  expect((await godot("--import")).status).toBe(0);
  expect((await godot("--script", "check.gd")).stdout).toContain("SIZE true");
  expect((await earshot(["install", join(project, "project.godot")])).stdout).toContain("already holds");
});

test("an export leaves out the npm packages in a project", async () => {
  const project = folderOf({ ...GODOT_4, "level.json": "{}", "node_modules/three/package.json": "{}" });
  const { stdout } = await earshot(["install", project]);
  expect(stdout).toContain("Wrote node_modules/.gdignore");
  const log = await exportProject(project, "Linux", ["--export-pack", "Game", join(project, "game.pck")]);
  expect(log).toContain("res://level.json");
  expect(log).not.toContain("node_modules");
});

test.for([
  ["a scene names one of their files", { "menu.tscn": 'path="res://node_modules/font/a.ttf"' }],
  ["one is a Godot addon", { "node_modules/camera/plugin.gd": "" }],
] as const)("packages stay in Godot's sight where %s", ([, files]) => {
  const project = folderOf({ ...GODOT_4, "node_modules/font/a.ttf": "", ...files });
  expect(hidePackages(project)).toBe(false);
  expect(existsSync(join(project, HIDING_FILE))).toBe(false);
});

test("an update drops the older addon's files, keeps a user's, and saves those that a user changed", () => {
  const project = folderOf(GODOT_4);
  const older = { ...ADDON, "bin/a.so": "old", "bin/a.dll": "old", "icon.svg": "old", "gone.txt": "old" };
  const { folder, platforms } = installAddon(folderOf(older), project);
  expect(platforms).toEqual(["linux.x86_64", "windows.x86_64"]);
  const own = { "mine.tres": "mine", "icon.svg.import": "Godot's", "gone.txt": "edited" };
  folderOf({ ...own, "icon.svg": "edited" }, folder);

  const { removed, backup } = installAddon(folderOf(ADDON), project);
  expect(removed).toEqual(["bin/a.dll"]);
  expect(contentsOf(folder)).toEqual({ ...ADDON, ...own, "earshot.gdextension": 'linux.x86_64.single = "bin/a.so"\n' });
  expect(contentsOf(backup?.folder ?? "")).toEqual({ "icon.svg": "edited" });
});

test("with a damaged record, every replaced file is saved", () => {
  const project = folderOf({ ...GODOT_4, "addons/earshot/bin/a.so": "old", [`addons/earshot/${RECORD_FILE}`]: "{" });
  expect(installAddon(folderOf(ADDON), project).backup?.files).toEqual(["bin/a.so", RECORD_FILE]);
});

test("a link to the built addon is left as it is", () => {
  const [source, project] = [folderOf(ADDON), folderOf({ ...GODOT_4, "addons/note.txt": "" })];
  symlinkSync(source, join(project, "addons/earshot"));
  expect(installAddon(source, project).written).toEqual([]);
  expect(contentsOf(source)).toEqual(ADDON);
});

test("the extensions that Godot would find are listed, and no others", () => {
  const hidden = { ".old/a.gdextension": "", "lib/.gdignore": "", "lib/b.gdextension": "" };
  const project = folderOf({ ...GODOT_4, ...hidden, "addons/jolt/jolt.gdextension": "" });
  installAddon(folderOf(ADDON), project);
  expect(readFileSync(join(project, ".godot/extension_list.cfg"), "utf8")).toBe(
    "res://addons/earshot/earshot.gdextension\nres://addons/jolt/jolt.gdextension\n",
  );
});

test("a file that cannot be replaced is named, and the older addon stays whole", () => {
  const project = folderOf({ ...GODOT_4, "addons/earshot/bin/a.so": "old", "addons/earshot/icon.svg/mine": "mine" });
  const before = contentsOf(project);
  expect(() => installAddon(folderOf(ADDON), project)).toThrow(/cannot install into .*EISDIR/);
  expect(contentsOf(project)).toEqual(before);
});

test.for([
  ["a missing folder", join(scratch, "absent"), "does not exist"],
  ["a folder that is no project", folderOf({}), "it has no project.godot"],
  ["a project of Godot 3", folderOf({ "project.godot": "config_version=4\n" }), "a project of Godot 3"],
  ["a moved addon", folderOf({ ...GODOT_4, "lib/earshot.gdextension": "" }), "has Earshot at lib/earshot.gdextension"],
])("%s is refused with status 2, and left alone", async ([, project, message]) => {
  const listing = () => existsSync(project) && readdirSync(project);
  const before = listing();
  const result = await earshot(["install", project, "--json"]);
  expect(result).toMatchObject({ status: 2, stdout: "", output: expect.stringContaining(message) });
  expect(listing()).toEqual(before);
});
