import { join } from "node:path";
import { cacheDir } from "../../support/paths.ts";
import { runChecked } from "../../support/process.ts";
import { progress } from "../../support/progress.ts";
import { fetchCondaPackage } from "../../support/setup/conda.ts";
import type { Command } from "../../support/setup/sysroot.ts";
import { ensurePrograms } from "../../support/setup/system-packages.ts";
import { UserError } from "../../support/user-error.ts";
import { OLDEST_GLIBC } from "./targets.ts";

export const natively = (program: string): Command => ({ program, args: [], env: {} });

export async function underWine(program: string): Promise<Command> {
  await ensurePrograms("wine");
  // The overrides keep it from offering to download Mono and Gecko, and from adding to the desktop's menus.
  const env = {
    WINEPREFIX: join(cacheDir, "wine"),
    WINEDEBUG: "-all",
    WINEDLLOVERRIDES: "mscoree,mshtml,winemenubuilder.exe=",
  };
  return { program: "wine", args: [program], env };
}

/** Started by that version's own loader. Nothing where it cannot be fetched. */
export async function onOldestGlibc(program: string): Promise<Command | undefined> {
  const prefix = await fetchCondaPackage("sysroot_linux-64", OLDEST_GLIBC);
  if (!prefix) return undefined;
  const libraries = join(prefix, "x86_64-conda-linux-gnu/sysroot/lib64");
  return { program: join(libraries, `ld-${OLDEST_GLIBC}.so`), args: ["--library-path", libraries, program], env: {} };
}

/** With each instruction set that the processor has, from the widest down. */
export async function runSelfTest(where: string, { program, args, env }: Command, library: string): Promise<void> {
  let lastSummary = "";
  for (const simd of ["avx512", "avx2", "baseline"]) {
    if (lastSummary.endsWith(simd)) continue;
    const output = await runChecked(program, [...args, library], {
      env: { ...env, EARSHOT_SIMD: simd },
      timeoutSeconds: 600,
    });
    const summary = /^[1-9]\d* passed, 0 failed, with \w+/m.exec(output)?.[0];
    if (!summary) throw new UserError(`the self-test did not finish ${where}:\n${output}`);
    progress(`Self-test ${where}: ${summary}`);
    if (summary.endsWith("baseline")) return;
    lastSummary = summary;
  }
}
