// A horn on a post, which repeats a shout that is made beside it. A bare voice's echo would be lost in the wind.
import { type InputEvent, Node3D, register, Vector3 } from "godot";
import { sound } from "../audio/sound.ts";
import { standing } from "../building/boxes.ts";
import { FINISH, painted } from "../building/finishes.ts";
import { addMesh } from "../building/shapes.ts";

const REACH_METRES = 12;
const HORN = {
  volume_db: 0,
  unit_size: 12,
  max_db: 6,
  max_distance: 0,
  emission_angle_enabled: true,
  emission_angle_filter_attenuation_db: -48,
};

/** It stands at the horn, which points along its −z. */
export class Loudhailer extends Node3D {
  private play?: () => void;

  override _ready(): void {
    const height = this.position.y;
    addMesh(this, standing([0, -height, 0.3], [0.08, height, 0.08]), FINISH.iron, "column");
    const horn = addMesh(this, standing([0, -0.45, 0], [0.7, 0.9, 0.7]), painted(FINISH.iron, "#e2483d"), "cone");
    horn.rotation = new Vector3(Math.PI / 2, 0, 0);
    this.play = sound.oneShot("shout_1", this, HORN);
  }

  override _unhandled_input(event: InputEvent): void {
    if (!event.is_action_pressed("shout")) return;
    const eyes = this.get_viewport()?.get_camera_3d();
    if (eyes && eyes.global_position.distance_to(this.global_position) < REACH_METRES) this.play?.();
  }
}
register(Loudhailer);
