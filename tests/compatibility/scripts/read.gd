extends "res://scripts/task.gd"
## Reads all that a release stored, saves it again in its place, and then plays it.

const MATERIAL_KEYS := ["absorption", "scattering", "transmission_loss_db", "thickness"]
const CIRCUMSTANCES := {weapon = "pistol", charged = true, openness = 0.5}
const EVENTS := ["from_resource", "from_json"]


func note(key: String, value: Variant) -> void:
	if value is Node:
		facts[key] = "the node %s" % value.name
	elif value is AudioStreamWAV:
		facts[key] = "the stream %s" % value.resource_name
	elif value is Object:
		note_members(key, value)
	elif value is PackedByteArray:
		facts[key] = "%d bytes, %s" % [value.size(), value.hex_encode().sha256_text()]
	elif value is Array or value is Dictionary:
		facts[key] = "Dictionary" if value is Dictionary else "Array of %d" % value.size()
		for index: Variant in value if value is Dictionary else range(value.size()):
			note("%s[%s]" % [key, index], value[index])
	else:
		facts[key] = text_of(value)


func note_members(key: String, object: Object) -> void:
	var type := object.get_class()
	facts[key] = type
	if type in earshot_classes() or type == "Guard":
		for property: Dictionary in properties_of(type):
			note("%s.%s" % [key, property.name], object.get(property.name))
	for entry in object.get_meta_list():
		note("%s metadata %s" % [key, entry], object.get_meta(entry))
	if object is EarshotConvolution:
		facts["%s length" % key] = "%.5f" % object.get_response_length()


func save_again(resource: Resource, path: String) -> void:
	assert(DirAccess.remove_absolute(path) == OK and ResourceSaver.save(resource, path) == OK)


func open_scene(file: String) -> Node:
	var root: Node = load("res://" + file).instantiate()
	for node in root.get_children():
		note_members("%s %s" % [file, node.name], node)
	var scene := PackedScene.new()
	scene.pack(root)
	save_again(scene, "res://" + file)
	return root


func read_resources() -> void:
	for file in DirAccess.get_files_at("res://"):
		if file.ends_with(".tres"):
			var resource := load("res://" + file)
			note(file, resource)
			save_again(resource, "res://" + file)
	var hall := AudioServer.get_bus_index("Hall")
	for index in AudioServer.get_bus_effect_count(hall):
		note("effect %d of the bus Hall" % index, AudioServer.get_bus_effect(hall, index))


func read_settings() -> void:
	for setting: Dictionary in settings():
		note("project.godot %s" % setting.name, ProjectSettings.get_setting(setting.name))
	note_members("singleton", Earshot)
	for volume_group: String in ["sound", "music", "Effects"]:
		note("volumes.json %s" % volume_group, Earshot.get_volume(volume_group))
	assert(ProjectSettings.save() == OK)
	assert(DirAccess.remove_absolute(Earshot.volume_file) == OK and Earshot.save_volumes())


func play_banks() -> void:
	for event: String in EVENTS:
		note("row for %s" % event, Earshot.lookup(event, Vector3.ZERO, CIRCUMSTANCES))
		note("row for %s, unarmed" % event, Earshot.lookup(event, Vector3.ZERO, {}).get("name"))
		Earshot.emit(event, Vector3.FORWARD, CIRCUMSTANCES)
		var played: Array = await Earshot.event_played
		note("row played for %s" % event, played[2])
		Earshot.play_music(event)
		Earshot.set_music_layer("drums", 1.0)
		note("track %s" % event, Earshot.get_music())
	Earshot.stop_music()
	Earshot.stop_all()


func read_geometry(level: Node) -> void:
	var solids := Earshot.get_geometry()
	for node in level.get_children():
		if not (node is StaticBody3D or node is MeshInstance3D):
			continue
		var own := solids.filter(func(it: Dictionary) -> bool: return it.faces[0].distance_to(node.position) < 2.0)
		note("%s is heard" % node.name, not own.is_empty())
		for key: String in MATERIAL_KEYS if own else []:
			note("%s is heard with %s" % [node.name, key], own[0][key])
	note("circumstances of Underfoot", Earshot.circumstances_of(level.get_node("Underfoot")))


## One at a time, since one that excites the room has its voice even while it is silent.
func play_stock_players(players: Array) -> void:
	for player: Node in players:
		await until(func() -> bool: return Earshot.get_statistics().voices == 0)
		add_child(player)
		player.call("play")
		await settle()
		note("%s takes a voice" % player.name, Earshot.get_statistics().voices > 0)
		player.free()
		Earshot.cut_tails()


func play_metadata(level: Node) -> void:
	var players := level.get_children().filter(func(node: Node) -> bool: return node.has_method("play"))
	for player: Node in players:
		player.owner = null
		level.remove_child(player)
	# The probe keeps no geometry.
	var stored_engine := Earshot.late
	Earshot.late = "traced"
	add_child(level)
	await until(func() -> bool: return not Earshot.get_geometry().is_empty())
	await play_stock_players(players)
	read_geometry(level)
	level.free()
	Earshot.late = stored_engine


func play_nodes(nodes: Node) -> void:
	add_child(nodes)
	var guard := nodes.get_node("Guard")
	guard.connect("alarmed", func(answer: Array) -> void: note("game.js answers", answer))
	guard.call("listen", 6.0)
	await play_banks()
	await settle()
	nodes.free()


func run() -> void:
	read_settings()
	read_resources()
	await play_metadata(open_scene("metadata.tscn"))
	await play_nodes(open_scene("nodes.tscn"))
	await settle()
