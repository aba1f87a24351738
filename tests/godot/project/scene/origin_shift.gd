extends "res://fixtures/fixture.gd"
## A game of stock nodes that shifts its origin twice. Its arguments are how: "never", by its "root" or by "each"
## top-level node; by how far; and what the level is: "rooms", only "ground", or "nothing".

const STEPS := 150
const SHIFT_STEPS := [70, 100]

var world := Node3D.new()


func add_rooms() -> void:
	for centre: Vector3 in [Vector3.ZERO, Vector3(16, 0, 0)]:
		var walls := room(Vector3(12, 4, 8), "concrete", 0.25)
		walls.position = centre
		for wall in walls.get_children():
			wall.set_meta(&"earshot_material", "concrete")
			wall.reparent(world)
	box(AnimatableBody3D.new(), Vector3(0, 0, -1), Vector3(2, 2, 0.25), world)
	var crate: RigidBody3D = box(RigidBody3D.new(), Vector3(2, 0, 2), Vector3.ONE, world)
	crate.gravity_scale = 0


func loop(stream: AudioStream, at: Vector3) -> Node3D:
	var node := player_of("adopted", stream, at)
	node.doppler_tracking = AudioStreamPlayer3D.DOPPLER_TRACKING_PHYSICS_STEP
	node.autoplay = true
	world.add_child(node)
	return node


func run() -> void:
	var arguments := OS.get_cmdline_user_args()
	var by := Vector3(1, 0, -0.5) * float(arguments[2])
	Earshot.adopt_players = true
	add_child(world)
	camera.reparent(world)
	camera.doppler_tracking = Camera3D.DOPPLER_TRACKING_PHYSICS_STEP
	if arguments[3] == "rooms":
		add_rooms()
	elif arguments[3] == "ground":
		box(StaticBody3D.new(), Vector3(0, -2.5, 0), Vector3(100, 1, 100), world)
	loop(noise(0.5, true), Vector3(16, 0, 0))
	var passing := loop(tone(800), Vector3(-5, 0, -3))
	var bang := noise(1.0)
	var first := Engine.get_process_frames()
	var origin := Vector3.ZERO
	for step in STEPS:
		await get_tree().physics_frame
		passing.position.x += 1.0 / 16
		if step in SHIFT_STEPS and arguments[1] != "never":
			origin += by
			for node: Node3D in [world] if arguments[1] == "root" else world.get_children():
				node.position += by
		# One rings on through a shift, one plays through it, and one starts in the same step.
		if step in [0, 60, SHIFT_STEPS[1]]:
			Earshot.play(bang, origin + Vector3(-3, 0, 2), {"volume_db": -10.0})
	report("all", [first, Engine.get_process_frames()])
	report("occlusion", Earshot.query_path(origin + Vector3(16, 0, 0), origin).occlusion_db)
	var geometry := Earshot.get_geometry()
	report("corner", [] if geometry.is_empty() else var_to_str(geometry[0].faces[0] - origin))
	world.free()
	await wait(0.6)
