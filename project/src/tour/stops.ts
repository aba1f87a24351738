// What the tour does in each area, from where that area's key leaves it.
import { Earshot, Engine, type Node3D } from "godot";
import { SEALED_CRYSTAL } from "../areas/cave.ts";
import { sound } from "../audio/sound.ts";
import { vector, type Xyz } from "../nodes.ts";
import type { Walker } from "./autopilot.ts";

/** What cover takes from a sound at that point, in decibels above 0. */
function coverDb({ game }: Walker, source: Xyz): number {
  return Math.abs(Earshot.query_path(vector(source), game.player.eyes.global_position).occlusion_db);
}

async function openDoor(walker: Walker): Promise<void> {
  await walker.cause("door_open", "use");
  await walker.wait(0.7);
}

export const STOPS: Record<string, (walker: Walker) => Promise<void>> = {
  async plaza(walker) {
    await walker.walk(3.6, 6);
    await walker.cause("land", "jump");
    await walker.cause("shot", "shoot");
    await walker.wait(0.8);
    await walker.press("pause");
    walker.expect(walker.game.tree.paused, "the game pauses");
    await walker.wait(0.8);
    await walker.press("pause");
    walker.expect(!walker.game.tree.paused, "the game resumes");
  },

  async house(walker) {
    const radio: Xyz = [-21.4, 0.94, -5.65];
    await walker.walk(-16.3, 1);
    const shutDb = coverDb(walker, radio);
    await openDoor(walker);
    walker.expect(coverDb(walker, radio) < shutDb - 3, "the open door lets the radio out");
    await walker.walk(-19.6, 1);
    await walker.look(radio);
    await walker.press("paths");
    await walker.wait(1.2);
    await walker.until("paths are drawn", () => walker.game.paths.get_paths().length > 0);
    await walker.press("paths");
    await walker.press("flip");
    walker.expect(sound.isStock, "stock audio takes over");
    await walker.cause("ball_bounce", "throw");
    await walker.wait(1.2);
    await walker.press("flip");
    walker.expect(!sound.isStock, "Earshot takes over again");
    await walker.wait(0.6);
  },

  async club(walker) {
    const speaker: Xyz = [34.4, 1.5, 0];
    await walker.sprint(18.6, -1.5);
    await walker.walk(20.4, 1);
    await walker.look([22, 1.5, 1]);
    await openDoor(walker);
    await walker.walk(24, 1);
    await walker.walk(24.3, -4.2);
    await walker.look(speaker);
    const standingDb = coverDb(walker, speaker);
    await walker.wait(0.6);
    await walker.hold("crouch", async () => {
      await walker.wait(1.2);
      walker.expect(coverDb(walker, speaker) > standingDb + 3, "the bar shades the music");
    });
  },

  async cathedral(walker) {
    await walker.walk(2.8, -18.9);
    await walker.look([3.8, 1.6, -20.4]);
    await walker.cause("bell", "use");
    await walker.sprint(0, -20);
    await walker.sprint(0, -29);
    await walker.look([0, 6, -56]);
    await walker.cause("shot", "shoot");
    await walker.wait(2.2);
  },

  async street(walker) {
    const car = walker.game.world.get_node("Car") as Node3D;
    const watchUntil = (x: number) =>
      walker.until(`the car passes x = ${x}`, () => {
        walker.game.player.turnTowards([car.position.x, 1.6, car.position.z], 0.05);
        return car.position.x > x;
      });
    await watchUntil(4);
    await walker.press("slow");
    walker.expect(Engine.time_scale < 1, "time slows");
    await watchUntil(14);
    await walker.press("slow");
    await watchUntil(34);
  },

  async cave(walker) {
    await walker.sprint(-27, -26);
    await walker.walk(-32.5, -27);
    await walker.look(SEALED_CRYSTAL);
    const sealedDb = coverDb(walker, SEALED_CRYSTAL);
    for (let shot = 0; shot < 2; shot++) {
      await walker.cause(shot === 0 ? "dig" : "shot", "shoot");
      await walker.wait(0.6);
    }
    walker.expect(coverDb(walker, SEALED_CRYSTAL) < sealedDb - 20, "digging frees the crystal's hum");
    await walker.wait(1);
  },

  async pool(walker) {
    await walker.sprint(26, -21.2);
    await walker.hold("forward", () => walker.cause("splash", "jump"));
    await walker.hold("crouch", () => walker.wait(1.5));
    walker.expect(Earshot.underwater, "the player is under water");
    await walker.hold("jump", () => walker.until("the player surfaces", () => !Earshot.underwater));
    await walker.wait(0.5);
  },

  async greenhouse(walker) {
    await walker.walk(-34.6, 8);
    await openDoor(walker);
    await walker.walk(-38, 8);
    await walker.look([-36.6, 1.5, 7.35]);
    await walker.cause("door_close", "use");
    await walker.look([-34, 2.4, 9]);
    walker.expect(walker.game.weather.isRaining, "it rains");
    await walker.wait(1.2);
  },

  async range(walker) {
    await walker.sprint(50, -13);
    await walker.walk(50, -16.4);
    await walker.look([50, 1.5, -18]);
    await openDoor(walker);
    await walker.walk(50, -21);
    await walker.press("panel");
    await walker.cause("impact", "shoot");
    await walker.wait(2);
    await walker.press("panel");
  },
};
