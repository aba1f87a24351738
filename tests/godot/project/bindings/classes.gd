extends "res://fixtures/fixture.gd"


func members_of(type: StringName) -> Dictionary:
	var found := {"properties": {}, "methods": [], "signals": [], "constants": {}}
	var instance: Object = ClassDB.instantiate(type)
	for property in ClassDB.class_get_property_list(type, true):
		if property.type != TYPE_NIL:
			found.properties[property.name] = [property.type, instance.get(property.name)]
	for method in ClassDB.class_get_method_list(type, true):
		found.methods.append(method.name)
	for signal_info in ClassDB.class_get_signal_list(type, true):
		found.signals.append(signal_info.name)
	for constant in ClassDB.class_get_integer_constant_list(type, true):
		found.constants[constant] = ClassDB.class_get_integer_constant(type, constant)
	instance.free()
	return found


## What a game can see of a player's life.
func life_of(node: Node3D) -> Array:
	var seen := []
	var note := func(label: String) -> void:
		seen.append([label, node.call("is_playing"), node.call("get_stream_paused"), node.call("has_stream_playback")])
	node.connect("finished", note.bind("finished"))
	node.set("stream", noise(0.6))
	node.set("autoplay", true)
	note.call("made")
	add_child(node)
	note.call("entered")
	await wait(0.15)
	get_tree().paused = true
	await wait(0.25)
	note.call("tree paused")
	get_tree().paused = false
	note.call("tree resumed")
	node.call("seek", 0.3)
	note.call("sought to %.1f" % node.call("get_playback_position"))
	await wait(1.0)
	node.set("playing", true)
	note.call("set playing")
	node.call("stop")
	note.call("stopped")
	await wait(0.2)
	node.free()
	return seen


func saved_and_loaded() -> Dictionary:
	var root := Node3D.new()
	var saved := player(noise(0.01), Vector3.ONE, root)
	saved.name = "Saved"
	saved.owner = root
	saved.volume_db = -7.5
	saved.attenuation_model = EarshotPlayer3D.ATTENUATION_LOGARITHMIC
	var made := EarshotMaterial.new()
	made.load_preset("wood")
	made.absorption = Vector3(0.125, 0.25, 0.5)
	made.scattering_octaves = [0.125, 0.25, 0.25, 0.5, 0.5, 0.75, 1.0]
	root.set_meta(&"earshot_material", made)
	var scene := PackedScene.new()
	scene.pack(root)
	ResourceSaver.save(scene, "res://saved.tscn")
	root.free()

	ResourceLoader.load_threaded_request("res://saved.tscn")
	var loaded: Node = ResourceLoader.load_threaded_get("res://saved.tscn").instantiate()
	var node: EarshotPlayer3D = loaded.get_node("Saved")
	made = loaded.get_meta(&"earshot_material")
	var found := {
		"volume_db": node.volume_db,
		"model": node.attenuation_model,
		"stream": node.stream.get_class(),
		"absorption": made.absorption.z,
		"absorption_octaves": Array(made.absorption_octaves),
		"scattering": made.scattering.y,
		"scattering_octaves": Array(made.scattering_octaves),
		"thickness": made.thickness,
	}
	loaded.free()
	return found


func run() -> void:
	report("stock", members_of(&"AudioStreamPlayer3D"))
	report("earshot", members_of(&"EarshotPlayer3D"))
	report("stock-life", await life_of(AudioStreamPlayer3D.new()))
	report("earshot-life", await life_of(EarshotPlayer3D.new()))
	report("loaded", saved_and_loaded())

	var walls := room(Vector3(6, 3, 4), "brick")
	player(noise(0.5, true), Vector3.ONE).play()
	await wait(0.1)
	var last := {}
	while last.get("sources_solved") != Earshot.get_statistics().sources_solved:
		last = Earshot.get_statistics()
		while Earshot.get_statistics().ticks < last.ticks + 5:
			await frames(1)
	report("still", [last, Earshot.get_statistics()])
	walls.free()
	# It quits in mid-sound.
