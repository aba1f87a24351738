extends "res://fixtures/fixture.gd"
## Sound gets round the shapes that games are made of. Its argument is the part to play: "shapes" or "walks".

const EARS := 1.6
const WALK_SPEED := 1.5
const DOOR_SECONDS := 2.0
const PILLAR_RADIUS := 0.25
const PILLAR_HEIGHT := 8.0
const BOULDER_RADIUS := 1.2
const STEP := Vector3(0, -0.17, -0.28)
const STEPS := 16

var level: Node3D


func white_noise() -> AudioStreamWAV:
	var random := RandomNumberGenerator.new()
	random.seed = 1
	return clip(0.25, func(_time: float) -> float: return random.randf_range(-0.2, 0.2), true)


func new_level(made_of: String) -> void:
	if level:
		level.free()
	Earshot.cut_tails()
	level = Node3D.new()
	level.set_meta(&"earshot_material", made_of)
	add_child(level)


func slab(low: Vector3, high: Vector3) -> void:
	box(StaticBody3D.new(), (low + high) / 2, high - low, level)


func flat_ground(made_of: String) -> void:
	new_level(made_of)
	slab(Vector3(-100, -1, -100), Vector3(100, 0, 100))


func solid(shape: Shape3D, at: Vector3) -> void:
	var body := StaticBody3D.new()
	collider(body, shape, at)
	level.add_child(body)


## `height_at` takes z.
func terrain(height_at: Callable) -> void:
	new_level("grass")
	var heights := PackedFloat32Array()
	for z in 81:
		for x in 81:
			heights.append(height_at.call(z - 40.0))
	var map := HeightMapShape3D.new()
	map.map_width = 81
	map.map_depth = 81
	map.map_data = heights
	solid(map, Vector3.ZERO)


func add_round(mesh: PrimitiveMesh, primitive: Shape3D, csg: CSGPrimitive3D, form: String, at: Vector3) -> void:
	if form == "csg":
		csg.use_collision = true
		csg.position = at
		level.add_child(csg)
		return
	csg.free()
	solid({primitive = primitive, hull = mesh.create_convex_shape(), trimesh = mesh.create_trimesh_shape()}[form], at)


func add_pillar(form: String) -> void:
	var mesh := CylinderMesh.new()
	mesh.top_radius = PILLAR_RADIUS
	mesh.bottom_radius = PILLAR_RADIUS
	mesh.height = PILLAR_HEIGHT
	var primitive := CylinderShape3D.new()
	primitive.radius = PILLAR_RADIUS
	primitive.height = PILLAR_HEIGHT
	var csg := CSGCylinder3D.new()
	csg.radius = PILLAR_RADIUS
	csg.height = PILLAR_HEIGHT
	csg.sides = 12
	add_round(mesh, primitive, csg, form, Vector3.UP * PILLAR_HEIGHT / 2)


func add_boulder(form: String) -> void:
	var mesh := SphereMesh.new()
	mesh.radius = BOULDER_RADIUS
	mesh.height = 2 * BOULDER_RADIUS
	if form == "hull":
		mesh.radial_segments = 24
		mesh.rings = 12
	var primitive := SphereShape3D.new()
	primitive.radius = BOULDER_RADIUS
	var csg := CSGSphere3D.new()
	csg.radius = BOULDER_RADIUS
	csg.radial_segments = 32
	csg.rings = 16
	add_round(mesh, primitive, csg, form, Vector3.UP * BOULDER_RADIUS)


## A take that holds the noise's loop a whole number of times.
func listen(label: String, at: Vector3) -> void:
	camera.position = at
	await wait(0.7)
	await take(label, 0.5)


func shapes() -> void:
	var sound := white_noise()
	for crest: float in [0.0, 2.0]:
		terrain(func(z: float) -> float: return crest * exp(-z * z / 72))
		player(sound, Vector3(0, EARS, -20), level).play()
		await listen("rise of %d m" % crest, Vector3(0, EARS, 20))
	Earshot.early_gain_db = -80
	Earshot.late_gain_db = -80
	for shape: String in ["pillar", "boulder"]:
		for form: String in ["primitive", "hull", "csg", "trimesh"]:
			flat_ground("rock")
			call("add_" + shape, form)
			player(sound, Vector3(0, EARS, -4), level).play()
			# In the middle of the shadow, halfway out, and just outside it.
			var shadow := 2 * (PILLAR_RADIUS if shape == "pillar" else BOULDER_RADIUS)
			for place in 3:
				await listen("%s/%s/%d" % [shape, form, place], Vector3(0.55 * place * shadow, EARS, 4))


## Marks the walk as a take. `place_at` takes the metres walked.
func walk(label: String, source: Vector3, metres: float, place_at: Callable) -> void:
	camera.position = place_at.call(0.0)
	player(tone(1000), source, level).play()
	await wait(1.5)
	var first := Engine.get_process_frames()
	var walked := 0.0
	while walked < metres:
		await frames(1)
		walked += WALK_SPEED * get_process_delta_time()
		camera.position = place_at.call(walked)
	report(label, [first, Engine.get_process_frames()])


func walk_past_door() -> void:
	flat_ground("plaster")
	# Two rooms of 8 × 3 × 4 m, with a doorway of 1 × 2.1 m between them.
	var rooms := room(Vector3(8, 3, 8), "plaster")
	rooms.reparent(level)
	rooms.position.y = 1.5
	slab(Vector3(-4, 0, -0.1), Vector3(-0.5, 3, 0.1))
	slab(Vector3(0.5, 0, -0.1), Vector3(4, 3, 0.1))
	slab(Vector3(-0.5, 2.1, -0.1), Vector3(0.5, 3, 0.1))
	var door := AnimatableBody3D.new()
	door.set_meta(&"earshot_material", "wood")
	door.sync_to_physics = false
	door.position = Vector3(-0.5, 1.05, 0)
	collider(door, box_shape(Vector3(1, 2.1, 0.04)), Vector3(0.5, 0, 0))
	level.add_child(door)
	await walk("past a door", Vector3(1.5, EARS, -2.5), 6.5, func(metres: float) -> Vector3:
		door.rotation.y = PI / 2 * clampf((metres / WALK_SPEED - 1) / DOOR_SECONDS, 0, 1)
		return Vector3(metres - 3.25, EARS, 2))


func walks() -> void:
	flat_ground("grass")
	add_pillar("trimesh")
	await walk("behind a pillar", Vector3(0, EARS, -4.1), 6, func(metres: float) -> Vector3: return Vector3(metres - 3, EARS, 4))

	var hill := func(z: float) -> float: return 3 * exp(-z * z / 64)
	terrain(hill)
	await walk("over a hill", Vector3(0.3, 1, -20), 14, func(metres: float) -> Vector3:
		return Vector3(0.3, EARS + hill.call(metres - 1), metres - 1))

	new_level("concrete")
	slab(Vector3(-5, -5, 0), Vector3(5, 0, 12))
	for step in range(1, STEPS + 1):
		slab(Vector3(-5, -5, step * STEP.z), Vector3(5, step * STEP.y, (step - 1) * STEP.z))
	await walk("down stairs", Vector3(0, 0.3, 8), 1 + STEPS * STEP.length(), func(metres: float) -> Vector3:
		return Vector3(0, EARS, maxf(1 - metres, 0)) + STEP.normalized() * maxf(metres - 1, 0))

	await walk_past_door()


func run() -> void:
	await call(OS.get_cmdline_user_args()[1])
