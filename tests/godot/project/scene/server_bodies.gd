extends "res://fixtures/fixture.gd"
## Bodies made on the physics server, of which the game tells Earshot nothing. Each take asks whether a wall is heard.

const SLAB := Vector3(6, 6, 0.2)
const BETWEEN := Transform3D(Basis.IDENTITY, Vector3(0, 0, -2))
const ASIDE := Transform3D(Basis.IDENTITY, Vector3(30, 0, 0))
const UPRIGHT := Transform3D(Basis(Vector3.RIGHT, PI / 2), Vector3.ZERO)

var heard := {}
var server := PhysicsServer3D


func ask(label: String, from := Vector3(0, 0, -10), to := Vector3.ZERO, seconds := 0.5) -> void:
	Earshot.query_path(from, to)
	await wait(seconds)
	heard[label] = Earshot.query_path(from, to).occlusion_db


func make(shape: Shape3D, mode := PhysicsServer3D.BODY_MODE_STATIC, placed := Transform3D.IDENTITY) -> RID:
	var body := server.body_create()
	server.body_set_mode(body, mode)
	server.body_add_shape(body, shape.get_rid(), placed)
	server.body_set_state(body, PhysicsServer3D.BODY_STATE_TRANSFORM, BETWEEN)
	server.body_set_space(body, get_world_3d().space)
	return body


func edit_a_box() -> void:
	var shape := box_shape(SLAB)
	var body := make(shape)
	await ask("box")
	server.body_set_shape_transform(body, 0, ASIDE)
	await ask("box without its shape there")
	server.body_add_shape(body, shape.get_rid())
	await ask("box with a second shape")
	server.body_remove_shape(body, 1)
	await ask("box without its second shape")
	server.body_set_shape_transform(body, 0, Transform3D.IDENTITY)
	server.body_set_state(body, PhysicsServer3D.BODY_STATE_TRANSFORM, ASIDE)
	await ask("box without its body there")
	server.body_set_state(body, PhysicsServer3D.BODY_STATE_TRANSFORM, BETWEEN)
	await ask("box moved back")
	server.body_set_space(body, RID())
	await ask("box without a space")
	server.body_set_space(body, get_world_3d().space)
	await ask("box recycled")
	Earshot.unregister_body(body)
	await ask("box without the game's leave")
	Earshot.register_body(body)
	await ask("box registered")
	server.free_rid(body)
	await ask("box without unregistering, freed")


func disable_each_kind() -> void:
	var mesh := QuadMesh.new()
	mesh.size = Vector2(6, 6)
	var terrain := HeightMapShape3D.new()
	terrain.map_width = 8
	terrain.map_depth = 8
	var hull := BoxMesh.new()
	hull.size = SLAB
	var shapes := {"box": box_shape(SLAB), "trimesh": mesh.create_trimesh_shape(), "hull": hull.create_convex_shape(), "terrain": terrain}
	for kind: String in shapes:
		var body := make(shapes[kind], PhysicsServer3D.BODY_MODE_STATIC, UPRIGHT if kind == "terrain" else Transform3D.IDENTITY)
		await ask(kind + " found")
		server.body_set_shape_disabled(body, 0, true)
		await ask(kind + " without its shape enabled")
		server.body_set_shape_disabled(body, 0, false)
		await ask(kind + " enabled")
		if kind == "terrain":
			var heights := terrain.map_data
			heights.fill(5.0)
			terrain.map_data = heights
			await ask("terrain without its old heights")
		server.free_rid(body)
		await ask(kind + " without its body, freed")


func run() -> void:
	Earshot.diffraction = false
	player(tone(800), Vector3(0, 0, -10)).play()
	for index in 100:
		box(StaticBody3D.new(), Vector3(index % 10 * 2 - 10, -12, floori(index / 10.0) * 2 - 10), Vector3.ONE)
	await edit_a_box()
	await disable_each_kind()

	var shape := box_shape(SLAB)
	var body := make(shape, PhysicsServer3D.BODY_MODE_KINEMATIC)
	await ask("door")
	server.body_set_state(body, PhysicsServer3D.BODY_STATE_TRANSFORM, ASIDE)
	await ask("door without a wait, opened", Vector3(0, 0, -10), Vector3.ZERO, 0.1)
	server.free_rid(body)

	var plug_in := Node3D.new()
	plug_in.set_meta(&"earshot_material", "none")
	add_child(plug_in)
	body = make(shape)
	server.body_attach_object_instance_id(body, plug_in.get_instance_id())
	await ask("box without a material, by its node")
	server.free_rid(body)

	body = make(shape, PhysicsServer3D.BODY_MODE_STATIC, Transform3D(Basis.IDENTITY, Vector3(5000, 0, 0)))
	await ask("box far from the listener", Vector3(5000, 0, -10), Vector3(5000, 0, 0), 2.0)
	server.free_rid(body)
	await wait(0.5)
	report("heard", heard)
	report("bodies", Earshot.get_statistics().bodies)
