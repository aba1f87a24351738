extends "res://fixtures/fixture.gd"
## One room, heard and asked about. Its arguments: "shoebox" or "mesh", and what to do there.

const SOURCE := Vector3(-1.5, 0.2, -1.2)
const SIZE := Vector3(8, 3.5, 6)


## Open to the sky through a slot in its roof.
func shoebox(made: EarshotMaterial) -> void:
	var roof: Node3D = room(SIZE, made).get_child(3)
	roof.position.x += 1.2


## A tapering hall of 14 sides with a ball in it, as triangles, and turned. It has a chimney.
func mesh(made: EarshotMaterial) -> void:
	var hall := CylinderMesh.new()
	hall.top_radius = 1.5
	hall.bottom_radius = 6.0
	hall.height = 7.0
	hall.radial_segments = 14
	hall.cap_top = false
	var body := StaticBody3D.new()
	body.set_meta(&"earshot_material", made)
	body.rotation = Vector3(0.1, 0.4, 0.05)
	collider(body, hall.create_trimesh_shape(), Vector3(0.3, 2, 0.2))
	collider(body, SphereMesh.new().create_trimesh_shape(), Vector3(1, 0, 2))
	add_child(body)


func state(label: String) -> void:
	report(label, Earshot.get_statistics())


func measure(door: Node3D) -> void:
	var click := player(clip(0.001, func(time: float) -> float: return 0.5 if time == 0.0 else 0.0), SOURCE)
	var hum := player(tone(500), SOURCE)
	hum.volume_db = -200
	hum.play()
	await wait(1.5)
	for shot in 8:
		click.position = SOURCE + 0.5 * Vector3(shot & 1, shot >> 1 & 1, shot >> 2)
		click.play()
		await take("shot %d" % shot, 2.0)
	click.position = SOURCE
	Earshot.late_gain_db = -80
	await wait(0.2)
	click.play()
	await take("reflections", 0.3)
	Earshot.late_gain_db = 0
	await wait(0.5)
	state("settled")
	var storm := EarshotAmbience.new()
	storm.stream = noise(1.0, true)
	add_child(storm)
	var before: int = Earshot.get_statistics().gpu_legs
	storm.play()
	await wait(1.5)
	await take("storm", 1.0)
	report("sky segments", Earshot.get_statistics().gpu_legs - before)
	storm.stop()
	for step in 6:
		door.position.z += 0.1
		await frames(1)
	state("moved")


func switch() -> void:
	player(noise(1.0, true), SOURCE).play()
	await wait(1.0)
	await take("before", 1.0)
	var first := Engine.get_process_frames()
	for backend: String in ["gpu", "cpu", "auto"]:
		Earshot.backend = backend
		await wait(1.0)
		state(backend)
	report("throughout", [first, Engine.get_process_frames()])


func run() -> void:
	var arguments := OS.get_cmdline_user_args()
	var made := material(0.1)
	made.absorption = Vector3(0.08, 0.12, 0.2)
	call(arguments[1], made)
	var door := box(AnimatableBody3D.new(), Vector3(2.5, 0, -1), Vector3(0.1, 2, 1))
	door.set_meta(&"earshot_material", made)
	camera.position = Vector3(1, 0.3, 0.5)
	if arguments[2] == "measure":
		await measure(door)
	else:
		await switch()
