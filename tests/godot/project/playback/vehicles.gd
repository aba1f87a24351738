extends "res://fixtures/fixture.gd"
## A carriage of each class, with the camera and a stock player aboard, at rest and then at speed in a bend.

const INSIDE := Vector3(3, 2.5, 12)

var carriage: Node3D
var speed := 0.0


func _physics_process(delta: float) -> void:
	if carriage:
		carriage.rotate_y(0.001 * speed * delta)
		carriage.translate(Vector3.FORWARD * speed * delta)


func build(kind: String) -> PhysicsBody3D:
	var body: PhysicsBody3D = ClassDB.instantiate(kind)
	body.set("sync_to_physics", false)
	body.set("freeze", true)
	for axis in 3:
		for side: float in [-0.5, 0.5]:
			var slab := INSIDE + Vector3.ONE * 0.4
			var centre := Vector3.ZERO
			slab[axis] = 0.2
			centre[axis] = side * (INSIDE[axis] + 0.2)
			collider(body, box_shape(slab), centre)
	return body


func ride(label: String, body: PhysicsBody3D, stream: AudioStream) -> void:
	add_child(body)
	camera.reparent(body, false)
	var node := player_of("adopted", stream, Vector3(0.4, 0.3, 5.5))
	node.set("unit_size", 2.0)
	body.add_child(node)
	node.call("play")
	carriage = body
	for next: float in [0.0, 300.0]:
		speed = next
		await wait(0.5)
		await take("%s at %d" % [label, speed], 0.5)
	carriage = null
	camera.reparent(self, false)
	body.free()
	Earshot.cut_tails()


## From rest to 150 m/s over open ground, in a bend.
func turn_away(kind: String) -> void:
	var ground := StaticBody3D.new()
	collider(ground, box_shape(Vector3(1000, 1, 1000)), Vector3.DOWN * 2.5)
	add_child(ground)
	var body := build(kind)
	add_child(body)
	camera.reparent(body, false)
	var node := player_of("adopted", tone(1000), Vector3(0.4, 0.3, 5.5))
	body.add_child(node)
	node.call("play")
	await wait(1.5)
	carriage = body
	speed = 0.0
	create_tween().tween_property(self, "speed", 150.0, 3.0)
	await take("turning", 3.0)
	carriage = null
	camera.reparent(self, false)
	body.free()
	ground.free()
	Earshot.cut_tails()


## The camera follows where its subject was a physics step before. `phase` moves the start against the ticks.
func set_off(phase: int) -> void:
	var node := player_of("adopted", tone(1000), camera.position + Vector3.FORWARD * 5)
	add_child(node)
	node.call("play")
	await wait(0.5)
	while Engine.get_physics_frames() % 3 != phase:
		await get_tree().physics_frame
	take("late camera %d" % phase, 0.45)
	var start := camera.position
	for step in 30:
		await get_tree().physics_frame
		camera.position = node.position + Vector3.BACK * 5
		node.position.z -= 7.0 / 60 if step >= 6 else 0.0
	node.free()
	camera.position = start


func run() -> void:
	Earshot.adopt_players = true
	Earshot.warn_if_empty = false
	camera.position = Vector3(0, 0, -2.5)
	var sound := noise(0.5, true)
	for kind: String in ["StaticBody3D", "AnimatableBody3D", "RigidBody3D", "CharacterBody3D"]:
		await ride(kind, build(kind), sound)
	var tagged := build("AnimatableBody3D")
	tagged.set_meta(&"earshot_material", "generic")
	await ride("tagged", tagged, sound)
	await ride("tone", build("RigidBody3D"), tone(1000))

	await turn_away("CharacterBody3D")
	for phase in 3:
		await set_off(phase)

	var ahead := stock_player(tone(1000), Vector3(0, 0, -100))
	ahead.play()
	for listener: Node3D in [camera, AudioListener3D.new()]:
		if not listener.is_inside_tree():
			add_child(listener)
		listener.call("make_current")
		for tracking in 2:
			listener.set("doppler_tracking", tracking)
			carriage = listener
			speed = 10.0
			await wait(0.7)
			await take("%s, tracking %d" % [listener.get_class(), tracking], 0.4)
	ahead.free()
	await wait(0.2)
