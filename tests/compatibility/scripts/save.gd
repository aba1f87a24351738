extends "res://scripts/task.gd"
## Has the addon save one of everything that a user can store, with each value off its default.

## For what `changed` cannot make up.
const SETTINGS := {
	"earshot/output/mode": "headphones",
	"earshot/output/hrtf": "res://head.tres",
	"earshot/head/opentrack_port": 24242,
	"earshot/geometry/layer_mask": 5,
	"earshot/materials/map": {"Mapped*": "brick", "group:panes": "res://material.tres"},
	"earshot/materials/default": "plaster",
	"earshot/quality/ray_percent": 50,
	"earshot/quality/tick_hz": 30,
	"earshot/quality/sources_per_tick": 12,
	"earshot/quality/taps": 200,
	"earshot/quality/hrirs": 6,
	"earshot/events/banks": ["res://bank.tres", "res://bank.json"],
	"earshot/voices/ceilings": {"gunshot": 5},
	"earshot/voices/ranks": {"gore": 4},
	"earshot/mix/volume_file": "res://volumes.json",
	"earshot/scripts/bundle": "res://game.js",
}
## It has one valid value, which Godot does not store.
const FIXED := ["EarshotBank.format_version"]

var unset := {}
var count := 0


## No two numbers are alike, so that a swap shows.
func changed(property: Dictionary, usual: Variant) -> Variant:
	count += 1
	var choices: PackedStringArray = property.hint_string.split(",")
	match typeof(usual):
		TYPE_BOOL:
			return not usual
		TYPE_INT:
			return usual + 1
		TYPE_FLOAT:
			return usual * (0.875 - count / 1024.0) if usual else 0.25 + count / 1024.0
		TYPE_VECTOR3:
			return usual * (0.875 - count / 1024.0)
		TYPE_STRING:
			return choices[1] if property.hint == PROPERTY_HINT_ENUM else usual
	return usual


func make(type: String, given := {}) -> Object:
	var object: Object = ClassDB.instantiate(type)
	for property: Dictionary in properties_of(type):
		var key := "%s.%s" % [type, property.name]
		if property.usage & PROPERTY_USAGE_STORAGE == 0 or key in FIXED:
			continue
		var usual: Variant = object.get(property.name)
		var value: Variant = given.get(property.name, changed(property, usual))
		if usual is Array and usual.is_typed():
			value = Array(value, usual.get_typed_builtin(), usual.get_typed_class_name(), null)
		object.set(property.name, value)
		if text_of(object.get(property.name)) != text_of(usual):
			unset.erase(key)
	return object


func save(resource: Resource, path: String) -> Resource:
	assert(ResourceSaver.save(resource, path) == OK)
	return load(path)


func save_scene(root: Node, path: String) -> void:
	for node in root.find_children("*", "", true, false):
		node.owner = root
	var scene := PackedScene.new()
	scene.pack(root)
	save(scene, path)
	root.free()


func put(parent: Node, label: String, node: Node, metadata := {}) -> Node:
	node.name = label
	for key: String in metadata:
		node.set_meta(key, metadata[key])
	parent.add_child(node)
	return node


func save_buses(recording: AudioStream) -> void:
	var samples := {left = PackedFloat32Array([1, 0.5, 0.25]), right = PackedFloat32Array([0.5, 0, -0.25]), rate = 22050}
	var origins := {stream = {response = recording}, file = {response_file = "res://response.wav"}, samples = {response_data = samples}}
	AudioServer.add_bus()
	AudioServer.set_bus_name(1, "Effects")
	AudioServer.add_bus()
	AudioServer.set_bus_name(2, "Hall")
	for origin: String in origins:
		var effect := make("EarshotConvolution", origins[origin])
		AudioServer.add_bus_effect(2, save(effect, "res://convolution_%s.tres" % origin))
	save(Earshot.generate_bus_layout(), "res://default_bus_layout.tres")


func save_bank(recording: AudioStream) -> void:
	var inner := make("EarshotSound", {recordings = [recording]})
	var layers := [make("EarshotLayer", {stream = tone("layer")}), make("EarshotLayer", {sound = inner})]
	var sound := make("EarshotSound", {recordings = [tone("version")], versions = [make("EarshotVersion", {layers = layers})]})
	var row := make("EarshotRow", {
		"name": "resource row", "event": "from_resource", "sound": sound, "bus": "Effects", "max_distance": 80.0,
		"when": {"weapon": ["rifle", "pistol"], "charged": true, "openness": [0.25, 1.0]},
		"data": {"mark": "scorch", "size": 2},
	})
	var stems := [make("EarshotStem", {name = "drums", stream = recording})]
	var track := make("EarshotTrack", {name = "from_resource", layers = stems, bus = "Effects"})
	save(make("EarshotBank", {rows = [row], music = [track]}), "res://bank.tres")


func save_nodes(recording: AudioStream, material: Resource) -> void:
	var root := Node3D.new()
	root.name = "Nodes"
	var player := put(root, "Player", make("EarshotPlayer3D", {stream = recording, bus = &"Effects", max_distance = 40.0}))
	put(root, "Ambience", make("EarshotAmbience", {stream = tone("wind", true), drop_stream = recording, bus = &"Effects"}))
	put(root, "Foot", Marker3D.new())
	put(root, "Footsteps", make("EarshotFootsteps3D", {
		event = &"from_json", body = "robot", collision_mask = 6, feet = [^"../Foot"], circumstances = {boots = "steel"},
	}))
	put(root, "Room", make("EarshotRoom3D"), {earshot_material = "wood"})
	put(root, "Portal", make("EarshotPortal3D"))
	put(root, "Voxels", make("EarshotVoxels3D", {table = ["rock", material, {name = "pane", earshot_material = "glass"}]}))
	put(root, "Debug", make("EarshotDebug3D", {source = player, event = "from_json"}))
	put(root, "Panel", make("EarshotPanel", {source = player, event = "from_resource"}))
	put(root, "Options", make("EarshotVolumeOptions", {sliders = PackedStringArray(["music", "Effects"])}))
	put(root, "Guard", make("Guard"))
	save_scene(root, "res://nodes.tscn")


## Each piece of geometry stands alone on the x axis, by which it is known again.
func save_metadata(material: Resource) -> void:
	var root := Node3D.new()
	root.name = "Metadata"
	var bodies := {
		Untagged = {},
		Preset = {earshot_material = "glass"},
		Resource = {earshot_material = material},
		None = {earshot_material = "none"},
		Mapped = {},
		Grouped = {},
		Furniture = {earshot_furniture = true},
		Underfoot = {earshot_object = "crate", earshot_surface = "planks"},
	}
	for label: String in bodies:
		put(root, label, box(label, Vector3(10.0 * root.get_child_count() + 10.0, 0, 0)), bodies[label])
	root.get_node("Grouped").add_to_group("panes", true)
	for takes_part: bool in [true, false]:
		var mesh := MeshInstance3D.new()
		mesh.mesh = BoxMesh.new()
		mesh.position.x = 10.0 * root.get_child_count() + 10.0
		put(root, "MeshIn" if takes_part else "MeshOut", mesh, {earshot_mesh = takes_part})
	var loop := tone("loop", true)
	for player: Node in [
		put(root, "Adopted", AudioStreamPlayer3D.new()),
		put(root, "NotAdopted", AudioStreamPlayer3D.new(), {earshot_adopt = false}),
		put(root, "Flat", AudioStreamPlayer.new()),
		put(root, "Exciting", AudioStreamPlayer.new(), {earshot_excite_room = true}),
	]:
		player.set("stream", loop)
		player.set("position", Vector3(0, 0, -2))
	save_scene(root, "res://metadata.tscn")


func save_settings() -> void:
	for setting: Dictionary in settings():
		var usual: Variant = ProjectSettings.property_get_revert(setting.name)
		var value: Variant = type_convert(SETTINGS.get(setting.name, changed(setting, usual)), setting.type)
		ProjectSettings.set_setting(setting.name, value)
		if value == usual:
			unset[setting.name] = true
	assert(ProjectSettings.save() == OK)
	var volumes := {sound = 0.75, music = 0.25, Effects = 0.5}
	for volume_group: String in volumes:
		Earshot.set_volume(volume_group, volumes[volume_group])
	assert(Earshot.save_volumes())


func run() -> void:
	for type: String in earshot_classes():
		for property: Dictionary in properties_of(type):
			if property.usage & PROPERTY_USAGE_STORAGE and not Engine.has_singleton(type):
				unset["%s.%s" % [type, property.name]] = true
	var recording := save(tone("recording"), "res://recording.tres")
	var material := save(make("EarshotMaterial"), "res://material.tres")
	var head := load("res://head.tres")
	make("EarshotHrtf", {format_version = head.format_version, data = head.data})
	save_buses(recording)
	save_bank(recording)
	save_nodes(recording, material)
	save_metadata(material)
	save_settings()
	for key: String in unset:
		if key not in FIXED:
			push_error("%s is saved at its default. Give it a value in save.gd." % key)
