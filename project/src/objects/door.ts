// A door or a casement. It is an ordinary moving collider: Earshot follows it with no portal and no call.
import { move_toward, type Node, register, Vector3 } from "godot";
import { sound } from "../audio/sound.ts";
import { type Box, centreOf, grown, sizeOf, standing, without } from "../building/boxes.ts";
import { FINISH, type Finish } from "../building/finishes.ts";
import { addCollider, addMesh } from "../building/shapes.ts";
import { add, vector } from "../nodes.ts";
import { Usable } from "./usable.ts";

const OPEN_RADIANS = 1.7;
const RADIANS_A_SECOND = 2;

/** Its leaf runs along its own +x from the hinge. */
export class Door extends Usable {
  shutRadians = 0;
  /** In the opening, where its noises come from. */
  latch = Vector3.ZERO;
  private swing = 0;
  private goal = 0;

  override prompt = "Open";

  override use = (from: Vector3) => {
    const isOpening = this.goal === 0;
    this.goal = isOpening ? OPEN_RADIANS * Math.sign(this.to_local(from).z || 1) : 0;
    this.prompt = isOpening ? "Close" : "Open";
    // On the user's side of the leaf, which would otherwise muffle its own latch.
    if (isOpening) sound.emit("door_open", this.latch.move_toward(from, 0.2));
    this.usedFrom = from;
    this.set_physics_process(true);
  };
  private usedFrom = Vector3.ZERO;

  override _physics_process(seconds: number): void {
    const wasAjar = this.swing !== 0;
    this.swing = move_toward(this.swing, this.goal, RADIANS_A_SECOND * seconds);
    this.rotation = new Vector3(0, this.shutRadians + this.swing, 0);
    if (wasAjar && this.swing === 0) sound.emit("door_close", this.latch.move_toward(this.usedFrom, 0.2));
    this.set_physics_process(this.swing !== this.goal);
  }
}
register(Door);

export function hangDoor(parent: Node, shut: Box, thinAxis: number, finish: Finish): void {
  const size = sizeOf(shut);
  const [x, , z] = centreOf(shut);
  const [width, height, thickness] = [size[2 - thinAxis], size[1], size[thinAxis]];
  const shutRadians = thinAxis === 0 ? -Math.PI / 2 : 0;
  const door = new Door();
  const leaf = standing([width / 2, 0, 0], [width, height, thickness]);
  addCollider(door, leaf, finish);
  addMesh(door, leaf, { ...finish, tile: undefined, grain: 0 });
  addMesh(door, standing([width - 0.12, Math.min(1, height / 2), 0], [0.07, 0.07, 0.17]), FINISH.brass, "ball");
  const rails = without(grown(leaf, [0, 0, 0.012]), [grown(leaf, [-0.06, -0.06, 1])]);
  for (const rail of rails) addMesh(door, rail, finish.isClear ? FINISH.trim : FINISH.wood);
  add(parent, door, {
    sync_to_physics: false,
    shutRadians,
    latch: vector(centreOf(shut)),
    position: vector(thinAxis === 0 ? [x, shut[1], shut[2]] : [shut[0], shut[1], z]),
    rotation: new Vector3(0, shutRadians, 0),
  });
}
