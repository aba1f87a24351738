import {
  AudioStreamWAV,
  BoxShape3D,
  Camera3D,
  CollisionShape3D,
  Earshot,
  EarshotPlayer3D,
  type Node,
  StaticBody3D,
  Vector3,
} from "godot";
import { report } from "./report.ts";

export async function useSound(main: Node): Promise<void> {
  const tone = new AudioStreamWAV();
  tone.format = AudioStreamWAV.FORMAT_16_BITS;
  tone.data = new Uint8Array(Int16Array.from({ length: 8820 }, (_, frame) => 8000 * Math.sin(frame * 0.1)).buffer);
  const player = new EarshotPlayer3D();
  player.stream = tone;
  player.position = new Vector3(0, 0, -4);
  Earshot.output_mode = "omni";
  main.add_child(new Camera3D());
  main.add_child(player);

  const tree = main.get_tree();
  let frame = 0;
  tree.process_frame.connect(() => frame++);
  const take = async (name: string) => {
    await tree.create_timer(0.5).timeout;
    const from = frame;
    player.play();
    await player.finished;
    await tree.create_timer(0.2).timeout;
    report(name, [from - 1, frame]);
  };
  await take("open");

  const box = new BoxShape3D();
  box.size = new Vector3(40, 40, 0.2);
  const shape = new CollisionShape3D();
  shape.shape = box;
  const wall = new StaticBody3D();
  wall.position = new Vector3(0, 0, -2);
  wall.set_meta("earshot_material", "wood");
  wall.add_child(shape);
  main.add_child(wall);
  await take("walled");
  report("occlusion", Earshot.query_path(player.position, Vector3.ZERO).occlusion_db);
}
