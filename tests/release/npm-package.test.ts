// The package as npm installs it, outside the checkout. The tarball has this machine's library, and git has none.
import {
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { encodeWav } from "../../analysis/signal/wav.ts";
import { filesUnder } from "../../support/godot/addon-files.ts";
import { cacheDir, root } from "../../support/paths.ts";
import { run, runChecked } from "../../support/process.ts";
import { copyGame, hearGame } from "../../tools/package/hear.ts";
import { TARBALL_FILE } from "../../tools/package/layout.ts";
import { npm } from "../../tools/package/npm.ts";
import { noisyDecay, scratchFolder } from "../analysis/support.ts";
import { machineWithoutDebian } from "../build/without-debian.ts";

const scratch = scratchFolder();

function newFolder(name: string): string {
  mkdirSync(join(scratch, name));
  return join(scratch, name);
}

async function installFrom(name: string, source: string, env: Record<string, string>) {
  const [cwd, cache] = [newFolder(name), newFolder(`${name} cache`)];
  writeFileSync(join(cwd, "package.json"), "{}");
  await npm(cwd, "install", "--no-audit", "--no-fund", "--prefer-offline", source);
  const folder = join(cwd, "node_modules/godot-earshot");
  const stamps = () => filesUnder(folder).map((path) => [path, statSync(join(folder, path)).mtimeMs]);
  const before = stamps();
  const earshot = async (...args: string[]) => {
    const options = { cwd, env: { ...env, EARSHOT_CACHE: cache } };
    const { status, stdout, output } = await run(join(cwd, "node_modules/.bin/earshot"), [...args, "--json"], options);
    expect(status, output).toBe(0);
    expect(stamps(), "the package's folder may be read-only").toEqual(before);
    return JSON.parse(stdout);
  };
  return { cwd, cache, folder, earshot };
}

type Installed = Awaited<ReturnType<typeof installFrom>>;

async function expectCommandsToWork({ cwd, folder, earshot }: Installed): Promise<void> {
  const project = join(cwd, "game");
  copyGame(project);
  expect((await earshot("install", "game")).written).toEqual(
    expect.arrayContaining(["LICENSE", "CHANGELOG.md", "CREDITS.md", "godot.d.ts"]),
  );
  expect(await hearGame(project)).toContain("Eyring 0.96 s");
  cpSync(join(root, "tests/scripting/project/src"), join(project, "src"), { recursive: true });
  expect(await earshot("bundle", "game")).toMatchObject({ bundle: "res://game.js", warnings: [] });
  const { passed, scenarios } = await earshot("compare", join(folder, "scenarios/bathroom.json"), "--takes", "omni");
  expect([passed, scenarios.length]).toEqual([true, 1]);
  expect(readFileSync(join(cwd, "out/report.html"), "utf8")).toContain("bathroom");
}

describe("from a tarball, with no compiler that works", async () => {
  const broken = newFolder("broken");
  for (const name of ["gcc", "g++"]) writeFileSync(join(broken, name), "#!/bin/sh\nexit 1\n", { mode: 0o755 });
  await npm(root, "pack", "--pack-destination", scratch);
  const installed = await installFrom("tarball", join(scratch, TARBALL_FILE), {
    PATH: `${broken}:${process.env.PATH}`,
  });

  // Only what was downloaded is shared with the checkout.
  if (existsSync(join(cacheDir, "debian"))) symlinkSync(join(cacheDir, "debian"), join(installed.cache, "debian"));

  test("install, bundle and compare work", () => expectCommandsToWork(installed));

  test("analyze and doctor work", async () => {
    writeFileSync(join(installed.cwd, "tail.wav"), encodeWav(noisyDecay(0.5, 2)));
    expect((await installed.earshot("analyze", "tail.wav")).T20_s[6]).toBeCloseTo(0.5, 1);
    const { findings } = await installed.earshot("doctor");
    expect(findings.map(({ name }: { name: string }) => name)).toEqual(["Godot", "Xvfb", "addon"]);
  });

  test("it holds no tests or leftovers, and hides from a Godot project that it is installed in", () => {
    expect(filesUnder(installed.folder).filter((path) => /^(tests|build|out)\/|generated|\.uid$/.test(path))).toEqual(
      [],
    );
    expect(readdirSync(installed.folder)).toContain(".gdignore");
  });

  test("the credits have the terms of each part", () => {
    const credits = readFileSync(join(installed.folder, "addons/earshot/CREDITS.md"), "utf8");
    const sectionOf = (name: string) => credits.split(/^## /m).find((section) => section.startsWith(`${name}\n`));
    for (const name of ["QuickJS-ng", "zod", "jsonc-parser", "fastest-levenshtein", "@jridgewell/resolve-uri"])
      expect(sectionOf(name), name).toMatch(/Copyright.*Permission is hereby granted/s);
    for (const name of ["xsimd", "KISS FFT", "readerwriterqueue"])
      expect(sectionOf(name), name).toMatch(/Copyright.*Redistributions in binary form/s);
    expect(sectionOf("xsimd")).toMatch(/Version: \d+\.\d+\.\d+\. SHA-256 of the files used: `[0-9a-f]{64}`/);
    expect(sectionOf("The KEMAR HRTF set")).toMatch(/Keith Martin.*provided the authors/s);
  });
});

test("from a git URL, with no apt and an empty cache, it builds its library on first use", {
  timeout: 1_800_000,
}, async () => {
  const repository = newFolder("repository");
  const listed = await runChecked("git", ["ls-files", "-z", "--cached", "--others", "--exclude-standard"], {
    cwd: root,
  });
  for (const path of listed.split("\0").filter((path) => path && existsSync(join(root, path))))
    cpSync(join(root, path), join(repository, path));
  const git = (...args: string[]) => runChecked("git", args, { cwd: repository });
  await git("init");
  await git("add", "--all");
  await git("-c", "user.name=test", "-c", "user.email=test@example.invalid", "commit", "--no-gpg-sign", "-m", "All");
  const installed = await installFrom(
    "git",
    `git+file://${repository}`,
    await machineWithoutDebian(newFolder("machine")),
  );
  expect(existsSync(join(installed.folder, "addons/earshot/bin"))).toBe(false);
  await expectCommandsToWork(installed);
  expect(readdirSync(installed.cache)).not.toContain("debian");
});
