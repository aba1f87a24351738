// Runs a TypeScript entry point from a bare clone. Plain JavaScript, because nothing is installed yet.
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { isCheckout, root } from "../places.mjs";
import { bundled } from "./bundled.mjs";

function installPackages() {
  const lockFile = join(root, "package-lock.json");
  const stampFile = join(root, "node_modules", ".earshot-lock");
  const stamp = createHash("sha256").update(readFileSync(lockFile)).digest("hex");
  if (existsSync(stampFile) && readFileSync(stampFile, "utf8") === stamp) return;
  console.error("Installing npm packages");
  const { status } = spawnSync("npm", ["install", "--include=dev", "--no-save", "--no-audit", "--no-fund"], {
    cwd: root,
    stdio: ["ignore", 2, 2],
    shell: process.platform === "win32",
  });
  if (status !== 0) {
    console.error("earshot: `npm install` failed; its output above names the cause.");
    process.exit(2);
  }
  writeFileSync(stampFile, stamp);
}

async function unbundled(entry) {
  const { register } = await import("tsx/esm/api");
  register({ tsconfig: join(root, "tsconfig.json") });
  return join(root, entry);
}

/** `use` is given what the entry point exports. */
export async function launch(entry, { bundles = false, use } = {}) {
  if (isCheckout) installPackages();
  try {
    const module = await import(pathToFileURL(await (bundles ? bundled : unbundled)(entry)).href);
    await use?.(module);
  } catch (error) {
    if (error?.name !== "UserError") throw error;
    console.error(`earshot: ${error.message}`);
    process.exit(2);
  }
}
