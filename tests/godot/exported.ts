// Exports a scratch project with Debian's release template.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { runGodot } from "../../support/godot/run.ts";
import { runChecked } from "../../support/process.ts";
import { fetchPackages } from "../../support/setup/debian.ts";
import { type Command, softwareVulkanOf, sysrootCommand } from "../../support/setup/sysroot.ts";
import { ensurePrograms } from "../../support/setup/system-packages.ts";

function ensureTemplate(): Promise<string> {
  return fetchPackages({
    name: "template",
    packages: ["godot-template-release", "mesa-vulkan-drivers", "libvulkan1"],
    withDependencies: true,
    otherwise: "The export tests run on Debian only.",
  });
}

/** Returns what the editor printed. */
export async function exportProject(project: string, platform: string, args: string[], template = ""): Promise<string> {
  const lines = ["[preset.0]", 'name="Game"', `platform="${platform}"`, 'export_filter="all_resources"'];
  lines.push('include_filter=""', 'exclude_filter="addons/tester/*,editing/*"', "[preset.0.options]");
  lines.push(`custom_template/release="${template}"`);
  lines.push(`binary_format/architecture="${process.arch === "x64" ? "x86_64" : process.arch}"`);
  writeFileSync(join(project, "export_presets.cfg"), `${lines.join("\n")}\n`);
  const { output, status } = await runGodot({ project, args, window: false, timeoutSeconds: 200 });
  if (status !== 0) throw new Error(`the export failed:\n${output}`);
  return output;
}

export async function exportGame(project: string, folder: string): Promise<Command> {
  await ensurePrograms("patchelf");
  const sysroot = await ensureTemplate();
  const program = join(folder, "game");
  mkdirSync(folder, { recursive: true });
  const template = join(sysroot, "usr/bin/godot-template-release");
  await exportProject(project, "Linux", ["--export-release", "Game", program], template);
  // A game looks for its pack beside its executable, which the loader would otherwise be.
  const { program: loader, args } = sysrootCommand(sysroot, program);
  await runChecked("patchelf", ["--set-interpreter", loader, program]);
  return { program, args: [], env: { LD_LIBRARY_PATH: args[1], VK_DRIVER_FILES: softwareVulkanOf(sysroot) } };
}
