extends "res://scripts/task.gd"
## Lists what the addon offers a script, in a project with default settings.


func type_of(value: Dictionary) -> String:
	if value.type == TYPE_NIL:
		return "Variant" if value.usage & PROPERTY_USAGE_NIL_IS_VARIANT else "void"
	if value.type == TYPE_ARRAY and value.hint_string:
		return "Array of %s" % value.hint_string.get_slice(":", value.hint_string.count(":"))
	return value.class_name if value.type == TYPE_OBJECT else type_string(value.type)


## Godot stores the choice of an integer as its number.
func note_choices(key: String, property: Dictionary) -> void:
	if property.hint == PROPERTY_HINT_ENUM and property.type != TYPE_INT:
		for choice: String in property.hint_string.split(","):
			facts["%s choice %s" % [key, choice]] = "exists"


func note_parameters(key: String, member: Dictionary) -> void:
	var required: int = member.args.size() - member.default_args.size()
	facts[key] = "needs %d arguments" % required
	for index: int in member.args.size():
		var parameter: Dictionary = member.args[index]
		facts["%s(%d %s)" % [key, index, parameter.name]] = type_of(parameter)
		if index >= required:
			facts["%s(%d %s) default" % [key, index, parameter.name]] = text_of(member.default_args[index - required])


func note_class(type: String) -> void:
	var is_singleton := Engine.has_singleton(type)
	var object: Object = Engine.get_singleton(type) if is_singleton else ClassDB.instantiate(type)
	facts["class %s" % type] = "%s %s" % ["singleton" if is_singleton else "extends", ClassDB.get_parent_class(type)]
	var accessors := []
	for property: Dictionary in properties_of(type):
		var pair := [ClassDB.class_get_property_getter(type, property.name), ClassDB.class_get_property_setter(type, property.name)]
		var key := "property %s.%s" % [type, property.name]
		var storage := "stored " if property.usage & PROPERTY_USAGE_STORAGE else ""
		facts[key] = "%s%s, by %s" % [storage, type_of(property), " and ".join(pair)]
		accessors.append_array(pair)
		facts["%s default" % key] = text_of(object.get(property.name))
		note_choices(key, property)
	for method in ClassDB.class_get_method_list(type, true):
		if StringName(method.name) in accessors:
			continue
		note_parameters("method %s.%s" % [type, method.name], method)
		facts["method %s.%s result" % [type, method.name]] = type_of(method["return"])
	for member in ClassDB.class_get_signal_list(type, true):
		note_parameters("signal %s.%s" % [type, member.name], member)
	for constant in ClassDB.class_get_integer_constant_list(type, true):
		var owning_enum := ClassDB.class_get_integer_constant_enum(type, constant, true)
		facts["constant %s.%s" % [type, constant]] = "%s %d" % [owning_enum, ClassDB.class_get_integer_constant(type, constant)]
	if object is Node:
		object.free()


func note_settings() -> void:
	for setting: Dictionary in settings():
		var key := "setting %s" % setting.name
		facts[key] = type_of(setting)
		facts["%s default" % key] = text_of(ProjectSettings.property_get_revert(setting.name))
		note_choices(key, setting)


func note_presets() -> void:
	var material := EarshotMaterial.new()
	for preset in Earshot.get_material_presets():
		material.load_preset(preset)
		var values := [material.absorption, material.scattering, material.transmission_loss_db, material.thickness]
		facts["preset %s" % preset] = "exists"
		facts["preset %s default" % preset] = text_of(values)


func note_keys(path: String, value: Variant) -> void:
	if value is Array:
		for item: Variant in value:
			note_keys(path, item)
	elif value is Dictionary:
		for key: String in value:
			facts["key %s.%s" % [path, key]] = "exists"
			note_keys("%s.%s" % [path, key], value[key])


## A closed room with a screen in it, so that a sound has an occluded path, reflections and reverb.
func note_results() -> void:
	for axis: Vector3 in [Vector3.RIGHT, Vector3.UP, Vector3.BACK]:
		for side: float in [-1.0, 1.0]:
			add_child(box("Wall", 4.0 * side * axis, Vector3.ONE * 9.0 - 8.0 * axis))
	var screen := box("Screen", Vector3(0, 0, -1.5), Vector3(3, 7, 0.05))
	screen.set_meta("earshot_material", "curtain")
	var player := EarshotPlayer3D.new()
	player.stream = tone("loop", true)
	player.position.z = -3.0
	player.autoplay = true
	var panel := EarshotPanel.new()
	var debug := EarshotDebug3D.new()
	for node: Node in [screen, player, panel, debug]:
		add_child(node)
	await settle()
	await until(func() -> bool: return debug.get_paths().any(func(path: Dictionary) -> bool: return path.kind == "through"))
	await until(func() -> bool: return not panel.get_echogram().get("taps", []).is_empty())
	note_keys("Earshot.query_path()", Earshot.query_path(player.position, Vector3.ZERO, true))
	for method: String in ["query_room", "query_sky", "get_geometry", "get_statistics"]:
		note_keys("Earshot.%s()" % method, Earshot.call(method))
	note_keys("EarshotDebug3D.get_paths()", debug.get_paths())
	note_keys("EarshotDebug3D.get_statistics()", debug.get_statistics())
	note_keys("EarshotPanel.get_echogram()", panel.get_echogram())
	player.free()
	await settle()


func run() -> void:
	for type: String in earshot_classes():
		if ClassDB.can_instantiate(type) or Engine.has_singleton(type):
			note_class(type)
	note_settings()
	note_presets()
	await note_results()
