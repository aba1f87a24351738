// Plays the game as a person would: by its actions, and by turning the head.
import { Input, InputEventAction, type SceneTreeTimer } from "godot";
import { sound } from "../audio/sound.ts";
import type { Action } from "../controls.ts";
import type { Game } from "../game.ts";
import { make, type Xyz } from "../nodes.ts";

const CLOCK_SECONDS = 1e4;
const RADIANS_A_STEP = 0.06;
const ARRIVED_METRES = 0.35;
/** The tour fails if a condition takes longer than this. */
const TIMEOUT_SECONDS = 8;

export class Autopilot {
  private readonly clock: SceneTreeTimer;

  constructor(readonly game: Game) {
    this.clock = game.tree.create_timer(CLOCK_SECONDS, true, false, true);
  }

  /** Since the game began, whatever its time scale and pauses. */
  get seconds(): number {
    return CLOCK_SECONDS - this.clock.time_left;
  }

  expect(isSo: boolean, what: string): void {
    if (!isSo) throw new Error(`expected that ${what}, with the player at ${this.game.player.position}`);
  }

  /** Asks at every step of the physics. */
  async until(what: string, isSo: () => boolean): Promise<void> {
    const deadline = this.seconds + TIMEOUT_SECONDS;
    while (!isSo()) {
      this.expect(this.seconds < deadline, what);
      await this.game.tree.physics_frame;
    }
  }

  async wait(seconds: number): Promise<void> {
    await this.game.tree.create_timer(seconds, true, false, true).timeout;
  }

  async hold(action: Action, during: () => Promise<void>): Promise<void> {
    this.send(action, true);
    try {
      await during();
    } finally {
      this.send(action, false);
    }
  }

  press(action: Action): Promise<void> {
    return this.hold(action, () => this.wait(0.1));
  }

  /** Presses it, and waits until the game has reported the event. */
  async cause(event: string, action: Action): Promise<void> {
    const before = sound.counts[event];
    await this.press(action);
    await this.until(`${action} leads to ${event}`, () => sound.counts[event] !== before);
  }

  look(point: Xyz): Promise<void> {
    return this.until(`the player faces ${point}`, () => this.game.player.turnTowards(point, RADIANS_A_STEP) === 0);
  }

  async walk(x: number, z: number): Promise<void> {
    const { player } = this.game;
    const turn = () => player.turnTowards([x, player.eyes.global_position.y, z], RADIANS_A_STEP);
    await this.until(`the player turns to ${x}, ${z}`, () => turn() < 0.4);
    await this.hold("forward", () =>
      this.until(`the player reaches ${x}, ${z}`, () => {
        turn();
        return Math.hypot(player.position.x - x, player.position.z - z) < ARRIVED_METRES;
      }),
    );
  }

  sprint(x: number, z: number): Promise<void> {
    return this.hold("sprint", () => this.walk(x, z));
  }

  private send(action: Action, pressed: boolean): void {
    Input.parse_input_event(make(new InputEventAction(), { action, pressed }));
    Input.flush_buffered_events();
  }
}
