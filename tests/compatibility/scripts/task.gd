extends Node3D
## What the scripts share. A fact is a name and a text, which a later version must also give.

const NO_PROPERTY := PROPERTY_USAGE_GROUP | PROPERTY_USAGE_SUBGROUP | PROPERTY_USAGE_CATEGORY
const MIX_RATE := 8000
## Ticks of the simulation by which a change has surely been taken up.
const SETTLING_TICKS := 10

var facts := {}


func _init() -> void:
	add_child(Camera3D.new())


func earshot_classes() -> Array:
	var names := Array(ClassDB.get_class_list())
	return names.filter(func(it: String) -> bool: return it.begins_with("Earshot"))


## Of the class itself, without those of its base.
func properties_of(type: String) -> Array:
	var all := ClassDB.class_get_property_list(type, true)
	return all.filter(func(it: Dictionary) -> bool: return it.usage & NO_PROPERTY == 0)


func settings() -> Array:
	var all := ProjectSettings.get_property_list()
	return all.filter(func(it: Dictionary) -> bool: return it.name.begins_with("earshot/"))


func text_of(value: Variant) -> String:
	return var_to_str(value).replace("\n", "")


## One period of a 500 Hz tone.
func tone(label: String, loops := false) -> AudioStreamWAV:
	var stream := AudioStreamWAV.new()
	var data := PackedByteArray()
	data.resize(17)
	for i in 17:
		data.encode_s8(i, roundi(32.0 * sin(TAU * i / 16.0)))
	stream.resource_name = label
	stream.mix_rate = MIX_RATE
	stream.data = data
	if loops:
		stream.loop_mode = AudioStreamWAV.LOOP_FORWARD
		stream.loop_end = 16
	return stream


func box(label: String, centre: Vector3, size := Vector3.ONE) -> StaticBody3D:
	var body := StaticBody3D.new()
	var collider := CollisionShape3D.new()
	var shape := BoxShape3D.new()
	shape.size = size
	collider.name = "Shape"
	collider.shape = shape
	body.name = label
	body.position = centre
	body.add_child(collider)
	return body


## The time limit of the run ends a wait that is never over.
func until(condition: Callable) -> void:
	while not condition.call():
		await get_tree().process_frame


func settle() -> void:
	var last: int = Earshot.get_statistics().ticks + SETTLING_TICKS
	await until(func() -> bool: return Earshot.get_statistics().ticks >= last and Earshot.get_statistics().is_ready)
