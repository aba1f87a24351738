// CMake alone, with no apt and an empty cache. tests/release/npm-package.test.ts makes a whole build in that way.
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { root } from "../../support/paths.ts";
import { run } from "../../support/process.ts";
import { folderVariable, NATIVE_LIBRARIES } from "../../support/setup/libraries.ts";
import { scratchFolder } from "../analysis/support.ts";
import { copyLibraries, pathWithoutApt, usedLibraries } from "./without-debian.ts";

const scratch = scratchFolder();
const PATH = pathWithoutApt(join(scratch, "bin"));

type Change = (folder: string, variables: Record<string, string>) => void;

const edit =
  (file: string, from: string | RegExp, to: string): Change =>
  (folder) =>
    writeFileSync(join(folder, file), readFileSync(join(folder, file), "utf8").replace(from, to));

async function configure(change?: Change) {
  const folder = mkdtempSync(join(scratch, "a machine "));
  const variables = await copyLibraries(folder);
  change?.(folder, variables);
  const built = join(folder, "build");
  const env = { ...variables, PATH, EARSHOT_CACHE: join(folder, "cache") };
  return { folder, built, ...(await run("cmake", ["--preset", "host", "-B", built], { cwd: root, env })) };
}

test("with a folder for each library, CMake patches QuickJS and writes compile_commands.json", async () => {
  const { status, output, folder, built } = await configure();
  expect(status, output).toBe(0);
  expect(readFileSync(join(built, "dependencies/quickjs/quickjs.c"), "utf8")).toMatch(
    /0x9e3779b97f4a7c15.*JS_SwapStack/s,
  );
  expect(readFileSync(join(built, "compile_commands.json"), "utf8")).toContain("-DEARSHOT_ISA=baseline");
  expect(usedLibraries(built).map(({ name }) => name)).toEqual(Object.values(NATIVE_LIBRARIES).map((it) => it.title));
  expect(existsSync(join(folder, "cache"))).toBe(false);
});

test("another version within the range is accepted, and recorded", async () => {
  const { status, output, built } = await configure(edit("quickjs/quickjs.h", /(?<=QJS_VERSION_PATCH )\d+/, "99"));
  expect(status, output).toBe(0);
  const quickJs = usedLibraries(built).find(({ name }) => name === "QuickJS-ng");
  expect(quickJs?.version).toMatch(/^0\.\d+\.99$/);
  expect(quickJs?.sha256).toMatch(/^[0-9a-f]{64}$/);
  expect(quickJs?.sha256).not.toBe(NATIVE_LIBRARIES.quickjs.sha256);
  expect(output).toContain(`Using QuickJS-ng of version ${quickJs?.version}`);
});

const FAULTS: [name: string, change: Change, message: RegExp][] = [
  [
    "a patch that does not apply",
    edit("quickjs/quickjs.c", "h ^ ctx->hash_seed ^ hash32(tag)", "h ^ hash32(tag)"),
    /the patch of QuickJS does not apply/,
  ],
  [
    "a version before the range",
    edit("quickjs/quickjs.h", /(?<=QJS_VERSION_MINOR )\d+/, "9"),
    /QuickJS-ng in .* is version 0\.9\./,
  ],
  [
    "a version past the range",
    edit("quickjs/quickjs.h", /(?<=QJS_VERSION_MAJOR )\d+/, "7"),
    /QuickJS-ng in .* is version 7\./,
  ],
  ["a wrong checksum", edit("kissfft/kissfft.hh", /$/, "\n"), /KISS FFT in .* has the checksum [0-9a-f]{64}/],
  ["a missing licence", (folder) => rmSync(join(folder, "xsimd/LICENSE")), /cannot find the licence of xsimd/],
  [
    "a folder without its library",
    (folder, variables) => Object.assign(variables, { [folderVariable("xsimd")]: folder }),
    /xsimd is not in .*EARSHOT_XSIMD_DIR/,
  ],
  [
    "a library with no folder",
    (_, variables) => Object.assign(variables, { [folderVariable("kemar")]: "" }),
    /that needs apt-get.*name that folder in EARSHOT_KEMAR_DIR/,
  ],
];

test.for(FAULTS)("%s stops the build, and is named", async ([, change, message]) => {
  const { status, output, built } = await configure(change);
  expect(output).toMatch(message);
  expect(status).toBe(1);
  expect(existsSync(join(built, "build.ninja"))).toBe(false);
});
