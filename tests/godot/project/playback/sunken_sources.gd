extends "res://fixtures/fixture.gd"
## Sounds of each kind just under the ground and inside props, with the engine that the command line names.

const SPOT := Vector3(0.3, 0, -5)

var holder := Node3D.new()
var sound := noise(1.0, true)


func solid(shape: Shape3D, at := Vector3.ZERO, body: PhysicsBody3D = StaticBody3D.new()) -> void:
	collider(body, shape)
	body.position = at
	holder.add_child(body)


func trimesh(mesh: Mesh, size: Variant) -> Shape3D:
	mesh.set("size", size)
	return mesh.create_trimesh_shape()


## Cubes of 1 m round the spot. As a room, they have air inside, and the one at the spot touches a wall.
func cubes(pitch: float, is_room := false) -> void:
	var last := 3 if is_room else 1
	for x in range(-1, last + 1):
		for y in range(-1, last + 1):
			for z in range(-1, last + 1):
				var cell := Vector3(x, y, z)
				if not is_room or cell == Vector3.ZERO or -1 in [x, y, z] or last in [x, y, z]:
					solid(box_shape(Vector3.ONE), SPOT + cell * pitch * Vector3(1, 1, -1))


func hear_at(label: String, height: float, kind := "adopted") -> void:
	await wait(0.2)
	var at := SPOT + Vector3.UP * height
	if kind == "play":
		Earshot.play(sound, at, {"source_radius": 0.01})
	else:
		var node := player_of(kind, sound, at)
		holder.add_child(node)
		node.call("play")
	await hear(label)
	Earshot.stop_all()
	for child in holder.get_children():
		child.free()


func run() -> void:
	Earshot.late = OS.get_cmdline_user_args()[1]
	Earshot.adopt_players = true
	Earshot.warn_if_empty = false
	set_meta(&"earshot_material", material(1.0, 50.0))
	add_child(holder)
	camera.position.y = 1.6
	await hear_at("open", 0)

	var map := HeightMapShape3D.new()
	map.map_width = 31
	map.map_depth = 31
	var grounds := {
		"height map": map, "sheet": trimesh(PlaneMesh.new(), Vector2(40, 40)),
		"closed mesh": trimesh(BoxMesh.new(), Vector3(40, 1, 40)), "box": box_shape(Vector3(40, 1, 40)),
	}
	for ground: String in grounds:
		for kind: String in ["adopted", "earshot", "play"]:
			solid(grounds[ground], Vector3.DOWN * (0.0 if ground in ["height map", "sheet"] else 0.5))
			await hear_at("heard: %s under a %s" % [kind, ground], -0.1, kind)

	for count in 3:
		var coin := RigidBody3D.new()
		coin.freeze = true
		solid(SphereShape3D.new(), SPOT + Vector3.UP * 0.4, coin)
	await hear_at("heard: in pickups", 0)
	solid(box_shape(Vector3.ONE * 4), SPOT)
	await hear_at("heard: in a box", 0)
	solid(trimesh(BoxMesh.new(), Vector3.ONE * 4), SPOT)
	await hear_at("heard: in a closed mesh", 0)
	for pitch: float in [1.0, 1.05, 0.9]:
		cubes(pitch)
		await hear_at("heard: in a stack, %.2f m apart" % pitch, 0)

	cubes(1.0, true)
	await hear_at("muffled: in a crate in a room of cubes", 0)
	solid(box_shape(Vector3.ONE * 6), SPOT)
	await hear_at("muffled: in a large box", 0)
	grounds["sheet"].backface_collision = true
	solid(grounds["sheet"])
	solid(grounds["box"], Vector3.DOWN * 3)
	await hear_at("muffled: in a cellar", -0.1)
