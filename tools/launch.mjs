// Runs a TypeScript entry point from a bare clone. Plain JavaScript, because nothing is installed yet.
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";

const root = fileURLToPath(new URL("..", import.meta.url));

function installPackages() {
  const lockFile = join(root, "package-lock.json");
  if (!existsSync(lockFile)) return;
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

export async function launch(entry) {
  installPackages();
  const { register } = await import("tsx/esm/api");
  register({ tsconfig: join(root, "tsconfig.json") });
  try {
    await import(pathToFileURL(join(root, entry)).href);
  } catch (error) {
    if (error?.name !== "UserError") throw error;
    console.error(`earshot: ${error.message}`);
    process.exit(2);
  }
}
