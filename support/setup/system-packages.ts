import { findOnPath, runChecked } from "../process.ts";
import { progress } from "../progress.ts";
import { UserError } from "../user-error.ts";

/** The programs that Earshot's commands run, each with its Debian package and what needs it. */
export const systemPrograms = {
  "g++": { debianPackage: "g++", purpose: "building the addon" },
  gcc: { debianPackage: "gcc", purpose: "building QuickJS" },
  cmake: { debianPackage: "cmake", purpose: "building the addon" },
  ninja: { debianPackage: "ninja-build", purpose: "building the addon" },
  Xvfb: { debianPackage: "xvfb", purpose: "giving Movie Maker a window" },
  "clang-format-19": { debianPackage: "clang-format-19", purpose: "checking the format of C++" },
  cppcheck: { debianPackage: "cppcheck", purpose: "linting C++" },
  lame: { debianPackage: "lame", purpose: "making the tests' MP3 streams" },
  oggenc: { debianPackage: "vorbis-tools", purpose: "making the tests' Ogg streams" },
  patchelf: { debianPackage: "patchelf", purpose: "running the tests' exported game" },
  "llvm-readobj-19": { debianPackage: "llvm-19", purpose: "joining and inspecting a release's libraries" },
  "ld64.lld-19": { debianPackage: "lld-19", purpose: "linking a release's library for macOS" },
  wine: { debianPackage: "wine", purpose: "running a release's self-test for Windows" },
} as const;

export type SystemProgram = keyof typeof systemPrograms;

/** Installs Debian packages where it may, and otherwise says exactly what to install. */
export async function installPackages(packages: string[], need: string): Promise<void> {
  if (!findOnPath("apt-get") || process.getuid?.() !== 0) {
    throw new UserError(`${need}. On Debian: sudo apt-get install ${packages.join(" ")}`);
  }
  progress(`Installing ${packages.join(", ")}`);
  const options = { env: { DEBIAN_FRONTEND: "noninteractive" }, timeoutSeconds: 900 };
  await runChecked("apt-get", ["update"], options);
  await runChecked(
    "apt-get",
    ["install", "-y", "--no-install-recommends", "-oDPkg::Lock::Timeout=300", ...packages],
    options,
  );
}

export async function ensurePrograms(...programs: SystemProgram[]): Promise<void> {
  const missing = programs.filter((program) => !findOnPath(program));
  if (missing.length === 0) return;
  const needs = missing.map((program) => `${program} (for ${systemPrograms[program].purpose})`).join(", ");
  await installPackages(
    missing.map((program) => systemPrograms[program].debianPackage),
    `not on the PATH: ${needs}`,
  );
}
