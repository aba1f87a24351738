extends "res://fixtures/fixture.gd"
## Stock players, flat players and sounds with no node, in a room.

const AT := Vector3(2, 0.3, -1.5)


class Gun:
	extends AudioStreamPlayer3D

	var wants_to_fire := false

	func _physics_process(_delta: float) -> void:
		if wants_to_fire:
			play()
		wants_to_fire = false


var burst := noise(0.02, false, 0.03)


func shot(label: String, node: Node) -> void:
	node.call("play")
	await take(label, 1.5)


func state_of(node: Node) -> Dictionary:
	var state := {}
	for property in node.get_property_list():
		if property.usage & PROPERTY_USAGE_STORAGE:
			state[property.name] = var_to_str(node.get(property.name)).left(40)
	return state


func run() -> void:
	room(Vector3(7, 3, 5), "plaster")
	var typed: AudioStreamPlayer3D = stock_player(burst, AT)
	await wait(0.1)
	await shot("stock", typed)
	Earshot.adopt_players = true
	await shot("first", typed)
	await shot("earshot", player(burst, AT))
	await adopted(typed)
	await overrides()
	await without_nodes()
	await flat()


func adopted(typed: AudioStreamPlayer3D) -> void:
	var gun := Gun.new()
	gun.stream = burst
	gun.position = AT
	add_child(gun)
	await wait(0.1)
	gun.wants_to_fire = true
	await take("subclass", 1.5)
	get_tree().physics_frame.connect(typed.play, CONNECT_ONE_SHOT)
	await take("from-physics-signal", 1.5)

	var spawned := stock_player(burst, Vector3(50, 0, 0))
	spawned.finished.connect(spawned.queue_free)
	spawned.play()
	spawned.position = AT
	await take("spawned-and-freed", 1.5)
	report("is_freed", not is_instance_valid(spawned))

	set_meta(&"earshot_adopt", false)
	await shot("opted-out", typed)
	remove_meta(&"earshot_adopt")
	await shot("opted-in", typed)


func overrides() -> void:
	AudioServer.set_bus_volume_db(add_bus("Quiet"), -12.0)
	var radio := stock_player(noise(0.1, true), AT)
	radio.volume_db = -3.0
	radio.max_distance = 90.0
	radio.doppler_tracking = AudioStreamPlayer3D.DOPPLER_TRACKING_PHYSICS_STEP
	var before := state_of(radio)
	radio.play()
	await hear("radio", 1.0)
	report("states", [before, state_of(radio)])
	radio.bus = &"Quiet"
	await hear("radio-on-quiet", 1.5)
	report("bus", radio.bus)
	Earshot.adopt_players = false
	await hear("radio-given-back", 1.5)
	radio.stop()
	await wait(0.1)
	radio.play()
	await hear("radio-as-stock")
	Earshot.adopt_players = true
	await hear("radio-taken-again", 1.0)
	radio.free()
	await wait(1.5)


func without_nodes() -> void:
	var id := Earshot.play(burst, AT)
	var was_playing := Earshot.is_playing(id)
	await take("no-node", 1.5)
	report("no-node-life", [id > 0, was_playing, Earshot.is_playing(id)])
	Earshot.play(burst, AT, {"max_db": -3.0, "bus": &"Quiet"})
	await take("no-node-options", 1.5)
	id = Earshot.play(tone(800), AT)
	await wait(0.2)
	Earshot.stop(id)
	await hear("no-node-stopped", 2.0)


func flat() -> void:
	var node := AudioStreamPlayer.new()
	node.stream = burst
	add_child(node)
	await shot("flat", node)
	node.set_meta(&"earshot_excite_room", true)
	await wait(0.1)
	await shot("flat-exciting", node)
	node.bus = &"Quiet"
	await wait(0.1)
	await shot("flat-on-quiet", node)
	node.remove_meta(&"earshot_excite_room")
	await wait(0.1)
	await shot("flat-again", node)
	report("flat-bus", node.bus)
