// Runs the stops, and prints when each began and ended for whoever judges the recording.
import { push_error, RenderingServer } from "godot";
import type { Game } from "../game.ts";
import { Autopilot } from "./autopilot.ts";
import { STOPS } from "./stops.ts";

export async function runTour(game: Game, only?: string): Promise<void> {
  // Movie Maker draws some frames even where only the sound is wanted.
  game.tree.get_root().disable_3d = !RenderingServer.render_loop_enabled;
  const autopilot = new Autopilot(game);
  const names = Object.keys(STOPS).filter((name) => only === undefined || name === only);
  const faults = names.length > 0 ? [] : [`it has no stop "${only}". It has ${Object.keys(STOPS).join(", ")}.`];
  await game.tree.process_frame;
  for (const name of names) {
    await autopilot.press(`visit_${name}`);
    const from = autopilot.seconds;
    await STOPS[name](autopilot).catch((fault: Error) => faults.push(`${name}: ${fault.message}`));
    console.log(`TOUR STOP ${name} ${from.toFixed(2)} ${autopilot.seconds.toFixed(2)}`);
  }
  for (const fault of faults) push_error(`The tour failed: ${fault}`);
  console.log("TOUR END");
  game.tree.quit(faults.length > 0 ? 1 : 0);
}
