// What the tour does in each area, from where that area's key leaves it.
import { Earshot, Engine, type Node3D } from "godot";
import { SEALED_CRYSTAL } from "../areas/cave.ts";
import { sound } from "../audio/sound.ts";
import { vector, type Xyz } from "../nodes.ts";
import type { Autopilot } from "./autopilot.ts";

/** The occlusion of a sound at that point, as a positive loss. */
function occlusionDb({ game }: Autopilot, source: Xyz): number {
  return Math.abs(Earshot.query_path(vector(source), game.player.eyes.global_position).occlusion_db);
}

async function openDoor(autopilot: Autopilot): Promise<void> {
  await autopilot.cause("door_open", "use");
  await autopilot.wait(0.7);
}

export const STOPS: Record<string, (autopilot: Autopilot) => Promise<void>> = {
  async plaza(autopilot) {
    await autopilot.walk(3.6, 6);
    await autopilot.cause("land", "jump");
    await autopilot.cause("shot", "shoot");
    await autopilot.wait(0.8);
    await autopilot.press("pause");
    autopilot.expect(autopilot.game.tree.paused, "the game pauses");
    await autopilot.wait(0.8);
    await autopilot.press("pause");
    autopilot.expect(!autopilot.game.tree.paused, "the game resumes");
  },

  async house(autopilot) {
    const radio: Xyz = [-21.4, 0.94, -5.65];
    await autopilot.walk(-16.3, 1);
    const shutDb = occlusionDb(autopilot, radio);
    await openDoor(autopilot);
    autopilot.expect(occlusionDb(autopilot, radio) < shutDb - 3, "the open door lets the radio out");
    await autopilot.walk(-19.6, 1);
    await autopilot.look(radio);
    await autopilot.press("paths");
    await autopilot.wait(1.2);
    await autopilot.until("paths are drawn", () => autopilot.game.paths.get_paths().length > 0);
    await autopilot.press("paths");
    await autopilot.press("flip");
    autopilot.expect(sound.isStock, "stock audio takes over");
    await autopilot.cause("ball_bounce", "throw");
    await autopilot.wait(1.2);
    await autopilot.press("flip");
    autopilot.expect(!sound.isStock, "Earshot takes over again");
    await autopilot.wait(0.6);
  },

  async club(autopilot) {
    const speaker: Xyz = [34.4, 1.5, 0];
    await autopilot.sprint(18.6, -1.5);
    await autopilot.walk(20.4, 1);
    await autopilot.look([22, 1.5, 1]);
    await openDoor(autopilot);
    await autopilot.walk(24, 1);
    await autopilot.walk(24.3, -4.2);
    await autopilot.look(speaker);
    const standingDb = occlusionDb(autopilot, speaker);
    await autopilot.wait(0.6);
    await autopilot.hold("crouch", async () => {
      await autopilot.wait(1.2);
      autopilot.expect(occlusionDb(autopilot, speaker) > standingDb + 3, "the bar shades the music");
    });
  },

  async cathedral(autopilot) {
    await autopilot.walk(2.8, -18.9);
    await autopilot.look([3.8, 1.6, -20.4]);
    await autopilot.cause("bell", "use");
    await autopilot.sprint(0, -20);
    await autopilot.sprint(0, -29);
    await autopilot.look([0, 6, -56]);
    await autopilot.cause("shot", "shoot");
    await autopilot.wait(2.2);
  },

  async street(autopilot) {
    const car = autopilot.game.world.get_node("Car") as Node3D;
    const watchUntil = (x: number) =>
      autopilot.until(`the car passes x = ${x}`, () => {
        autopilot.game.player.turnTowards([car.position.x, 1.6, car.position.z], 0.05);
        return car.position.x > x;
      });
    await watchUntil(4);
    await autopilot.press("slow");
    autopilot.expect(Engine.time_scale < 1, "time slows");
    await watchUntil(14);
    await autopilot.press("slow");
    await watchUntil(34);
  },

  async cave(autopilot) {
    await autopilot.sprint(-27, -26);
    await autopilot.walk(-32.5, -27);
    await autopilot.look(SEALED_CRYSTAL);
    const sealedDb = occlusionDb(autopilot, SEALED_CRYSTAL);
    for (let shot = 0; shot < 2; shot++) {
      await autopilot.cause(shot === 0 ? "dig" : "shot", "shoot");
      await autopilot.wait(0.6);
    }
    autopilot.expect(occlusionDb(autopilot, SEALED_CRYSTAL) < sealedDb - 20, "digging frees the crystal's hum");
    await autopilot.wait(1);
  },

  async pool(autopilot) {
    await autopilot.sprint(26, -21.2);
    await autopilot.hold("forward", () => autopilot.cause("splash", "jump"));
    await autopilot.hold("crouch", () => autopilot.wait(1.5));
    autopilot.expect(Earshot.underwater, "the player is under water");
    await autopilot.hold("jump", () => autopilot.until("the player surfaces", () => !Earshot.underwater));
    await autopilot.wait(0.5);
  },

  async greenhouse(autopilot) {
    await autopilot.walk(-34.6, 8);
    await openDoor(autopilot);
    await autopilot.walk(-38, 8);
    await autopilot.look([-36.6, 1.5, 7.35]);
    await autopilot.cause("door_close", "use");
    await autopilot.look([-34, 2.4, 9]);
    autopilot.expect(autopilot.game.weather.isRaining, "it rains");
    await autopilot.wait(1.2);
  },

  async range(autopilot) {
    await autopilot.sprint(50, -13);
    await autopilot.walk(50, -16.4);
    await autopilot.look([50, 1.5, -18]);
    await openDoor(autopilot);
    await autopilot.walk(50, -21);
    await autopilot.press("panel");
    await autopilot.cause("impact", "shoot");
    await autopilot.wait(2);
    await autopilot.press("panel");
  },

  async cliff(autopilot) {
    for (let shout = 0; shout < 2; shout++) {
      await autopilot.cause("shout", "shout");
      await autopilot.wait(1.3);
    }
  },
};
