#!/usr/bin/env node
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { workingCopy } from "../support/launch/working-copy.mjs";
import { cacheDir, isCheckout, root } from "../support/places.mjs";

function writableRoot() {
  try {
    return isCheckout ? root : workingCopy();
  } catch (error) {
    console.error(`earshot: cannot set up in ${cacheDir} (EARSHOT_CACHE names another folder): ${error.message}.`);
    process.exit(2);
  }
}

const { launch } = await import(pathToFileURL(join(writableRoot(), "support/launch/launch.mjs")).href);
await launch("cli/main.ts", { bundles: true });
