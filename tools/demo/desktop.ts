// Godot on the user's own display and GPU, where captures have a private display and draw in software.
import { existsSync, readdirSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import type { Command } from "../../support/setup/sysroot.ts";
import { UserError } from "../../support/user-error.ts";

const SYSTEM_DRIVERS = ["/etc/vulkan/icd.d", "/usr/share/vulkan/icd.d"];
const SYSTEM_LIBRARIES = ["/usr/lib/x86_64-linux-gnu", "/usr/lib/aarch64-linux-gnu", "/usr/lib64", "/usr/lib"];

export function expectDisplay(env = process.env, platform = process.platform): void {
  if (platform !== "linux" || env.DISPLAY || env.WAYLAND_DISPLAY) return;
  throw new UserError(
    "there is no display to open the demo on: neither DISPLAY nor WAYLAND_DISPLAY is set. " +
      "Run it on a desktop, or record a walk through it with `npm run tour`, which needs none.",
  );
}

/**
 * The fetched Godot is held to Mesa's software driver. This offers it all of that Mesa's drivers, and the system's
 * others, such as NVIDIA's, whose libraries are sought after its own. Godot then picks the best device.
 */
export function onOwnGpu(godot: Command, env = process.env, systemDrivers = SYSTEM_DRIVERS): Command {
  const software = godot.env.VK_DRIVER_FILES;
  if (!software) return godot;
  const family = (file: string) => file.split(".")[0];
  const drivers = new Map<string, string>();
  for (const folder of [dirname(software), ...systemDrivers].filter((path) => existsSync(path)))
    for (const file of readdirSync(folder))
      if (!drivers.has(family(file))) drivers.set(family(file), join(folder, file));
  const args = godot.args.map((arg, i) =>
    godot.args[i - 1] === "--library-path" ? [arg, ...SYSTEM_LIBRARIES].join(delimiter) : arg,
  );
  return {
    ...godot,
    args,
    env: { ...godot.env, VK_DRIVER_FILES: env.VK_DRIVER_FILES ?? [...drivers.values()].join(delimiter) },
  };
}
