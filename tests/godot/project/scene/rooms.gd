extends "res://fixtures/fixture.gd"
## One room, built in six ways, with a click at each of eight places.

const SIZE := Vector3(8, 4, 6)
const CELL := 2.0
const WALL := 0.2


func hulls() -> Node3D:
	var walls := room(SIZE, null)
	for body in walls.get_children():
		var node: CollisionShape3D = body.get_child(0)
		var mesh := BoxMesh.new()
		mesh.size = node.shape.size
		node.shape = mesh.create_convex_shape()
	return walls


func csg() -> Node3D:
	var block := CSGBox3D.new()
	var hollow := CSGBox3D.new()
	block.size = SIZE + Vector3.ONE * 2.0 * WALL
	block.use_collision = true
	hollow.size = SIZE
	hollow.operation = CSGShape3D.OPERATION_SUBTRACTION
	block.add_child(hollow)
	return block


func grid_map() -> Node3D:
	var map := GridMap.new()
	map.cell_size = Vector3.ONE * CELL
	map.mesh_library = MeshLibrary.new()
	map.mesh_library.create_item(0)
	map.mesh_library.set_item_shapes(0, [box_shape(map.cell_size), Transform3D.IDENTITY])
	map.position = -SIZE / 2
	var inside := AABB(Vector3.ZERO, SIZE / CELL - Vector3.ONE).grow(0.1)
	for x in range(-1, int(SIZE.x / CELL) + 1):
		for y in range(-1, int(SIZE.y / CELL) + 1):
			for z in range(-1, int(SIZE.z / CELL) + 1):
				if not inside.has_point(Vector3(x, y, z)):
					map.set_cell_item(Vector3i(x, y, z), 0)
	return map


func shell(cuts: int) -> BoxMesh:
	var mesh := BoxMesh.new()
	mesh.size = SIZE
	mesh.flip_faces = true
	mesh.subdivide_width = cuts
	mesh.subdivide_height = cuts
	mesh.subdivide_depth = cuts
	return mesh


func trimesh() -> Node3D:
	var body := StaticBody3D.new()
	collider(body, shell(59).create_trimesh_shape())
	return body


func visual() -> Node3D:
	var node := MeshInstance3D.new()
	node.mesh = shell(0)
	return node


func run() -> void:
	Earshot.visual_meshes = true
	set_meta(&"earshot_material", material(0.2))
	var click := clip(0.01, func(time: float) -> float: return 0.5 if time == 0.0 else 0.0)
	var builders := {
		"open": Node3D.new, "boxes": room.bind(SIZE, null), "hulls": hulls, "csg": csg, "grid-map": grid_map,
		"trimesh": trimesh, "visual": visual,
	}
	for label: String in builders:
		var level: Node3D = builders[label].call()
		if not level.is_inside_tree():
			add_child(level)
		var random := RandomNumberGenerator.new()
		random.seed = 7
		var shift := func() -> Vector3: return Vector3(random.randf(), random.randf(), random.randf()) * 2.0 - Vector3.ONE
		for pair in 8:
			camera.position = Vector3(-2, 0, 1) + shift.call()
			Earshot.notify_teleport()
			await wait(0.3)
			Earshot.play(click, Vector3(2, 0, -1) + shift.call(), {"unit_size": 0.5})
			await take("%s/%d" % [label, pair], 0.2 if label == "open" else 1.0)
		report(label, Earshot.get_statistics().triangles)
		level.free()
