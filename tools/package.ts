// `npm run package`: the zip and the tarball, with a library for each platform. Only what passes its checks reaches out/.
import { cpSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { buildTargets, presetFolder } from "../support/build/cmake.ts";
import { addonFiles } from "../support/godot/addon-files.ts";
import { addonDir, buildDir, root } from "../support/paths.ts";
import { LIBRARIES, type Platform } from "../support/platforms.ts";
import { progress } from "../support/progress.ts";
import { ensurePrograms } from "../support/setup/system-packages.ts";
import { ensureZig } from "../support/setup/zig.ts";
import { UserError } from "../support/user-error.ts";
import writeNotices from "./codegen/licences.ts";
import { writeTarball, writeZip } from "./package/archives.ts";
import { crossCompile } from "./package/cross-compile.ts";
import { inspectLibrary } from "./package/inspect.ts";
import { SELF_TEST_FOLDER, SELF_TESTS, TARBALL_FILE, ZIP_FILE } from "./package/layout.ts";
import { runtimeCredits } from "./package/runtime-credits.ts";
import { verifyRelease } from "./package/verify.ts";

if (process.platform !== "linux" || process.arch !== "x64")
  throw new UserError('a release is made on x86-64 Linux. "npm run verify-package" tries one on this system.');
const zig = await ensureZig();
await ensurePrograms("llvm-readobj-19", "ld64.lld-19", "wine");
await buildTargets(["typings"]);

const [addon, release] = ["addon", "out"].map((name) => join(buildDir, "release", name));
for (const folder of [addon, release]) rmSync(folder, { recursive: true, force: true });
cpSync(addonDir, addon, { recursive: true, filter: (path) => path !== join(addonDir, "bin") });
for (const platform of Object.keys(LIBRARIES) as Platform[]) {
  const library = join(addon, "bin", LIBRARIES[platform]);
  await crossCompile(zig, platform, library, join(release, SELF_TEST_FOLDER, SELF_TESTS[platform]));
  await inspectLibrary(platform, library);
}
writeNotices(presetFolder("linux"), addon, runtimeCredits(zig));

const files = addonFiles(addon);
writeZip(join(release, ZIP_FILE), files);
await writeTarball(release, files);
await verifyRelease(release);
cpSync(release, join(root, "out"), { recursive: true });
for (const name of [ZIP_FILE, TARBALL_FILE])
  progress(`Wrote out/${name}, ${(statSync(join(release, name)).size / 1e6).toFixed(1)} MB`);
