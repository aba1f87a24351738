import * as godot from "godot";
import {
  ArrayMesh,
  Basis,
  Color,
  Engine,
  float,
  Image,
  Input,
  is_instance_valid,
  Key,
  lerpf,
  Mesh,
  Node,
  Node3D,
  PackedVector3Array,
  StandardMaterial3D,
  str_to_var,
  Transform3D,
  Vector2,
  Vector3,
  var_to_str,
} from "godot";
import { report, thrownBy } from "./report.ts";

const { RenderingServer: earlyServer } = godot;
const earlyConstant = earlyServer.PRIMITIVE_LINE_STRIP;
const earlyFault = thrownBy(() => earlyServer.get_default_clear_color());
/** Held until Godot has shut down. */
const kept: unknown[] = [];

export async function useEngine(main: Node): Promise<void> {
  const turned = new Transform3D(new Basis(Vector3.UP, Math.PI / 2), new Vector3(1, 2, 3)).mul(Vector3.RIGHT);
  report("values", {
    turned: [turned.x, turned.y, turned.z].map(Math.round),
    length: new Vector2(1, 1).add(new Vector2(2, 3)).neg().length(),
    colour: Color.from_hsv(0, 1, 1).equals(Color.RED),
    isVector: turned instanceof Vector3 && !(Color.RED instanceof Vector3),
    text: `${Vector3.UP}`,
    utilities: [lerpf(2, 4, 0.25), var_to_str(2), var_to_str(float(2))],
    map: var_to_str(new Map([[Color.RED, 1]])).replace(/\s/g, ""),
    fromMap: [...str_to_var('{7: "seven"}')],
    record: var_to_str({ x: 1, y: 2, z: 3 }).replace(/\s/g, ""),
  });

  const mesh = new ArrayMesh();
  const arrays = new Array(Mesh.ARRAY_MAX).fill(null);
  arrays[Mesh.ARRAY_VERTEX] = PackedVector3Array.from_floats(new Float32Array([0, 0, 0, 1, 0, 0, 0, 2, 0]));
  mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays);
  const material = new StandardMaterial3D();
  material.albedo_color = Color.BLUE;
  mesh.surface_set_material(0, material);
  const node = new Node3D();
  node.position = new Vector3(1, 2, 3);
  main.add_child(node);
  report("objects", {
    faces: [...mesh.get_faces()].map(({ y }) => y),
    isSame: [mesh.surface_get_material(0) === material, node.get_parent() === main],
    kinds: [node instanceof Node, material instanceof Node],
    height: node.global_position.y,
    image: Image.create_empty(3, 2, false, Image.FORMAT_RGB8).get_data().length,
    singletons: [
      Engine.get_main_loop() === main.get_tree(),
      Input.is_key_pressed(Key.KEY_W),
      earlyServer.get_default_clear_color().a,
      earlyConstant,
    ],
  });

  // biome-ignore lint/suspicious/noExplicitAny: it breaks the typings on purpose.
  const loose = node as any;
  const faults = [
    thrownBy(() => Object.assign(loose, { positon: Vector3.UP })),
    thrownBy(() => Object.assign(loose.position, { x: 1 })),
    thrownBy(() => loose.position.add(1)),
    thrownBy(() => loose.look_at()),
    thrownBy(() => loose.position.dot()),
    thrownBy(() => Reflect.apply(Color.from_hsv, null, [1])),
    thrownBy(() => Reflect.apply(Image.create_empty, null, [1])),
    thrownBy(() => new Vector3(loose)),
  ];
  report(
    "wrongType",
    thrownBy(() => Object.assign(loose, { position: "up" })),
  );
  node.free();
  report("misuse", [...faults, thrownBy(() => node.position), is_instance_valid(node), earlyFault]);

  const partner = main.get_node("Partner") as Node & godot.Dictionary;
  partner.score = 10;
  const lambda = partner.lambda();
  kept.push(lambda, partner.get_script(), mesh);
  main
    .get_tree()
    .create_timer(0.01)
    .timeout.connect(() => partner.asked.emit(4, "four"));
  report("gdscript", [
    partner.twice(new Vector2(1, 2)).y,
    lambda.call(1),
    await partner.asked,
    partner.nothing,
    await partner.later(godot.typed_array("int", [5, 6])),
  ]);
}
