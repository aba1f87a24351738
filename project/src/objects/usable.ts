import { AnimatableBody3D, register, type Vector3 } from "godot";

/** What the player can look at and use. */
export class Usable extends AnimatableBody3D {
  prompt = "";
  use: (from: Vector3) => void = () => {};
}
register(Usable);
