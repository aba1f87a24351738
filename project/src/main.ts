// The demo's entry point: builds the game, and hands it to a person or to the tour.
import { type InputEvent, Node, OS, register } from "godot";
import { defineControls } from "./controls.ts";
import { Game } from "./game.ts";
import { runTour } from "./tour/run.ts";

class Demo extends Node {
  private game?: Game;

  override _ready(): void {
    this.process_mode = Node.PROCESS_MODE_ALWAYS;
    defineControls();
    const args = OS.get_cmdline_user_args();
    const isTour = args.includes("tour");
    this.game = new Game(this, !isTour);
    if (isTour) runTour(this.game, args.find((arg) => arg.startsWith("--only="))?.slice("--only=".length));
  }

  override _process(seconds: number): void {
    this.game?.update(seconds);
  }

  override _unhandled_input(event: InputEvent): void {
    this.game?.handle(event);
  }
}
register(Demo);
