extends "res://stage.gd"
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
