import { runChecked } from "../../support/process.ts";
import { ensurePrograms } from "../../support/setup/system-packages.ts";

/** LLVM's tools read every system's binaries. */
export async function llvm(tool: "lipo" | "nm" | "objdump" | "readobj", ...args: string[]): Promise<string> {
  await ensurePrograms("llvm-readobj-19");
  return runChecked(`llvm-${tool}-19`, args);
}
