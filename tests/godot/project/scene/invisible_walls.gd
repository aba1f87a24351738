extends "res://fixtures/yard.gd"
## One wall after another between the listener and a stock player. Each is reported as a take, and as what a query loses.

const SOURCE := Vector3(0, 0, -10)
const WALL := Vector3(40, 12, 0.4)
const AT := Vector3(0, GROUND + 6, -5)
## Longer than the slowest search for edits, which is the probe's.
const EDIT_SECONDS := 1.4


func check(label: String, settle_seconds := 0.0) -> void:
	await wait(settle_seconds)
	await until_ready()
	# A GridMap's bodies join the physics a frame late.
	await get_tree().physics_frame
	report(label + "/query", Earshot.query_path(SOURCE, Vector3.ZERO).occlusion_db)
	await hear(label, 0.3)


func wall(size := WALL) -> StaticBody3D:
	new_yard()
	return bare(box_shape(size), AT)


func grid_map(mesh: Mesh, colliders: Array) -> GridMap:
	var map := GridMap.new()
	map.cell_size = Vector3(4, 4, WALL.z)
	map.mesh_library = MeshLibrary.new()
	map.mesh_library.create_item(0)
	map.mesh_library.set_item_mesh(0, mesh)
	map.mesh_library.set_item_shapes(0, colliders)
	for x in range(-5, 5):
		for y in 3:
			map.set_cell_item(Vector3i(x, y, 0), 0)
	return put(map, Vector3(1, GROUND, AT.z - WALL.z / 2))


## Ten planks, side by side from `first`.
func planks(first: Vector3, one_by_one := false) -> void:
	var node := MultiMeshInstance3D.new()
	node.multimesh = MultiMesh.new()
	node.multimesh.transform_format = MultiMesh.TRANSFORM_3D
	node.multimesh.use_colors = true
	node.multimesh.mesh = imported(box_mesh(Vector3(4, WALL.y, 0.1)))
	node.multimesh.instance_count = 10
	var rows := PackedFloat32Array()
	for index in 10:
		rows.append_array([1, 0, 0, 4 * index, 0, 1, 0, 0, 0, 0, 1, 0, 1, 1, 1, 1])
		if one_by_one:
			node.multimesh.set_instance_transform(index, Transform3D(Basis(), Vector3(4 * index, 0, 0)))
	if not one_by_one:
		node.multimesh.buffer = rows
	put(node, first)


func shapes() -> void:
	wall()
	await check("boundary")
	new_yard()
	bare(box_mesh(WALL).create_trimesh_shape(), AT).rotation.y = 0.6
	await check("turned trimesh")
	new_yard()
	var plane := WorldBoundaryShape3D.new()
	plane.plane = Plane(Vector3.BACK, 0)
	bare(plane, AT)
	await check("world boundary")
	var body := wall()
	collider(body, box_shape(WALL), Vector3(0, 0, 30))
	show_mesh(box_mesh(WALL), Vector3(0, 0, 30), body)
	await check("bare shape of a drawn body")
	body = wall()
	collider(body, box_shape(WALL), Vector3(0, 0, 30))
	show_mesh(box_mesh(WALL), Vector3.ZERO, body)
	await check("drawn shape of a body with a bare one")
	new_yard(40)
	grid_map(null, [box_shape(Vector3(4, 4, WALL.z)), Transform3D.IDENTITY])
	await check("cells with no mesh")
	new_yard()
	grid_map(box_mesh(Vector3(4, 4, WALL.z)), [box_shape(Vector3(4, 4, WALL.z)), Transform3D.IDENTITY])
	await check("cells with a mesh")


func what_always_stays() -> void:
	wall().set_meta(&"earshot_material", "generic")
	await check("tagged body")
	wall().get_child(0).set_meta(&"earshot_material", "brick")
	await check("tagged shape")
	wall().get_parent().set_meta(&"earshot_material", "brick")
	await check("tagged ancestor")
	new_yard()
	box(AnimatableBody3D.new(), AT, WALL, level)
	await check("moving body")
	new_yard()
	var map := HeightMapShape3D.new()
	map.map_width = 41
	map.map_depth = 41
	bare(map, AT).rotation.x = PI / 2
	await check("upright height map")
	wall()
	for index in 6:
		bare(box_shape(Vector3(2, 3, 0.2)), Vector3(3 * index, 0, 20))
	await check("blockout")
	new_yard()
	bare(box_shape(Vector3(40, 6, 8)), Vector3(0, 0, -5))
	await check("block of floor")
	new_yard()
	var corridor := box_mesh(Vector3(40, 6, 4))
	corridor.flip_faces = true
	bare(corridor.create_trimesh_shape(), Vector3(0, 0, -5))
	await check("corridor with its floor")

	new_yard()
	var rid := PhysicsServer3D.body_create()
	var shape := box_shape(WALL)
	PhysicsServer3D.body_set_mode(rid, PhysicsServer3D.BODY_MODE_STATIC)
	PhysicsServer3D.body_add_shape(rid, shape.get_rid(), Transform3D(Basis(), AT))
	PhysicsServer3D.body_set_space(rid, get_world_3d().space)
	Earshot.register_body(rid)
	await check("server body")
	Earshot.unregister_body(rid)
	PhysicsServer3D.free_rid(rid)


func kinds_of_visual() -> void:
	wall()
	show_mesh(imported(box_mesh(WALL)), AT)
	await check("unrelated mesh")
	wall()
	show_mesh(imported(box_mesh(WALL), Mesh.ARRAY_FLAG_COMPRESS_ATTRIBUTES), AT)
	await check("compressed mesh")
	wall()
	show_mesh(imported(QuadMesh.new()), AT).scale = Vector3(WALL.x, WALL.y, 0.01)
	await check("scaled mesh")
	wall()
	show_mesh(box_mesh(WALL), AT).hide()
	await check("hidden mesh")
	wall()
	var culled := show_mesh(box_mesh(WALL), AT)
	culled.visibility_range_end = 0.1
	culled.layers = 0
	await check("culled mesh")
	wall()
	var strip := ImmediateMesh.new()
	strip.surface_begin(Mesh.PRIMITIVE_TRIANGLE_STRIP)
	for index in 10:
		strip.surface_add_vertex(Vector3(10 * (index >> 1) - 20, 12 * (index % 2) - 6, 0))
	strip.surface_end()
	show_mesh(strip, AT)
	await check("triangle strip")
	wall()
	planks(AT + Vector3(-18, 0, 0))
	await check("multimesh")
	wall()
	planks(AT + Vector3(-18, 0, 0), true)
	await check("multimesh set one by one")
	wall()
	planks(AT + Vector3(-18, 0, -20))
	await check("multimesh elsewhere")
	wall()
	var csg := CSGBox3D.new()
	csg.size = WALL
	put(csg, AT).hide()
	await check("hidden csg")
	wall()
	grid_map(imported(box_mesh(Vector3(4, 4, WALL.z))), [])
	await check("grid map")
	wall()
	var sprite := Sprite3D.new()
	sprite.texture = ImageTexture.create_from_image(Image.create(40, 12, false, Image.FORMAT_RGB8))
	sprite.pixel_size = 1
	put(sprite, AT)
	await check("sprite")
	wall()
	var rain := CPUParticles3D.new()
	rain.visibility_aabb = AABB(-WALL, 2 * WALL)
	put(rain, AT)
	await check("particles")


func nearness() -> void:
	for gap: float in [0.4, 0.6]:
		wall()
		show_mesh(imported(box_mesh(WALL)), AT - Vector3(0, 0, WALL.z + gap))
		await check("mesh %.1f m away" % gap)
	for share: float in [0.35, 0.6]:
		wall()
		show_mesh(imported(box_mesh(WALL * Vector3(share, 1, 1))), AT + Vector3(WALL.x * (1 - share) / 2, 0, 0))
		await check("%d %% drawn" % roundi(100 * share))
	wall()
	var dome := SphereMesh.new()
	dome.radius = 40
	dome.height = 80
	show_mesh(dome, Vector3.ZERO)
	show_mesh(box_mesh(Vector3.ONE * 90), Vector3.ZERO)
	await check("inside the bounds of large meshes")
	wall(Vector3(40, 12, 3))
	show_mesh(imported(QuadMesh.new()), AT + Vector3(0, 0, 1.5)).scale = Vector3(WALL.x, WALL.y, 1)
	await check("thick wall drawn on one side")
	wall(Vector3(40, 12, 3))
	show_mesh(box_mesh(WALL), AT)
	await check("thin mesh in a thick collider")


func changes() -> void:
	var body := wall()
	await until_ready()
	var visual := show_mesh(imported(box_mesh(WALL)), AT)
	await check("mesh arrived")
	visual.position.z -= 20
	await check("mesh moved away", EDIT_SECONDS)
	visual.position = AT
	await check("mesh moved back", EDIT_SECONDS)
	var mesh: ArrayMesh = visual.mesh
	mesh.clear_surfaces()
	mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, BoxMesh.new().get_mesh_arrays())
	await check("mesh edited", 0.2)
	visual.mesh = box_mesh(WALL)
	await check("mesh replaced", EDIT_SECONDS)
	visual.free()
	await check("mesh left")
	body.set_meta(&"earshot_material", "generic")
	await check("tag added", EDIT_SECONDS)
	body.remove_meta(&"earshot_material")
	await check("tag removed", EDIT_SECONDS)
	Earshot.skip_invisible_walls = false
	await check("turned off")
	Earshot.skip_invisible_walls = true
	await check("turned on")
	var blocks := Node3D.new()
	for index in 6:
		box(StaticBody3D.new(), Vector3(3 * index, 0, 20), Vector3(2, 3, 0.2), blocks)
	level.add_child(blocks)
	await check("became a blockout")
	blocks.free()
	await check("no longer a blockout")
	var late: String = Earshot.late
	Earshot.late = "probe" if late == "traced" else "traced"
	await check("other engine")
	dressed(WALL, AT + Vector3(0, 0, 2))
	await until_ready()
	Earshot.late = late
	await check("wall built under the other engine")


## A wall and its mesh change together, and the collider's change is the first to be seen.
func never_lapses() -> void:
	new_yard()
	bare(box_shape(WALL), AT + Vector3(0, 0, 30))
	var body := dressed(WALL, AT)
	await until_ready()
	var least := INF
	for step in 4:
		var shape: CollisionShape3D = body.get_child(0)
		var visual: MeshInstance3D = body.get_child(1)
		shape.position.z = 2 * (1 - step % 2)
		visual.position = shape.position
		for frame in 25:
			await frames(1)
			least = minf(least, Earshot.query_path(SOURCE, Vector3.ZERO).occlusion_db)
	report("least while edited", least)


func look(label: String, debug: EarshotDebug3D) -> void:
	await until_ready()
	await wait(0.6)
	var texts: Array[String] = []
	for node in debug.find_children("*", "Control", true, false):
		if (node is Label or node is RichTextLabel) and node.is_visible_in_tree():
			texts.append(node.text)
	report(label, {triangles = debug.get_statistics().left_out, text = "\n".join(texts)})


func debug_view() -> void:
	var debug := EarshotDebug3D.new()
	add_child(debug)
	wall().name = "Boundary"
	await look("shown", debug)
	debug.show_left_out = false
	await look("switched off", debug)
	debug.show_left_out = true
	for index in 6:
		bare(box_shape(Vector3(2, 3, 0.2)), Vector3(3 * index, 0, 20))
	await look("shown in a blockout", debug)
	debug.free()


func run() -> void:
	Earshot.adopt_players = true
	var source := stock_player(noise(0.1, true), SOURCE)
	source.play()
	new_yard()
	await check("open")
	await shapes()
	await what_always_stays()
	await kinds_of_visual()
	await nearness()
	await changes()
	await never_lapses()
	await debug_view()
	source.free()
	await wait(0.3)
