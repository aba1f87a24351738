#!/usr/bin/env node
import { launch } from "../tools/launch.mjs";

await launch("analysis/cli/main.ts", { bundles: true });
