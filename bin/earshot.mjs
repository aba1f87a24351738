#!/usr/bin/env node
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { cacheDir, isCheckout, root } from "../tools/places.mjs";
import { workingCopy } from "../tools/working-copy.mjs";

function writableRoot() {
  try {
    return isCheckout ? root : workingCopy();
  } catch (error) {
    console.error(`earshot: cannot set up in ${cacheDir} (EARSHOT_CACHE names another folder): ${error.message}.`);
    process.exit(2);
  }
}

const { launch } = await import(pathToFileURL(join(writableRoot(), "tools", "launch.mjs")).href);
await launch("analysis/cli/main.ts", { bundles: true });
