import { launch } from "../support/launch/launch.mjs";

const [entry] = process.argv.splice(2, 1);
await launch(entry);
