extends Node3D
## Plays a click in a cube, and writes what reaches the Master bus. tools/package/hear.ts judges it.

const SIDE := 8.0
const RATE := 48000


func _ready() -> void:
	build_walls()
	var capture := AudioEffectCapture.new()
	capture.buffer_length = 20.0
	AudioServer.add_bus_effect(0, capture)
	var player := EarshotPlayer3D.new()
	player.stream = click()
	player.unit_size = 1.0
	player.position.z = -2.0
	add_child(player)
	for i in 60:
		await get_tree().process_frame
	capture.clear_buffer()
	player.play()
	while capture.get_frames_available() < 2 * RATE:
		await get_tree().process_frame
	var file := FileAccess.open("res://heard.f32", FileAccess.WRITE)
	file.store_buffer(capture.get_buffer(2 * RATE).to_byte_array())
	file.close()
	get_tree().quit()


func build_walls() -> void:
	var material := EarshotMaterial.new()
	material.absorption = Vector3.ONE * 0.2
	material.scattering = Vector3.ONE * 0.9
	var walls := StaticBody3D.new()
	walls.set_meta("earshot_material", material)
	for axis in 3:
		for side: float in [-1.0, 1.0]:
			var box := BoxShape3D.new()
			box.size = Vector3.ONE * (SIDE + 2.0)
			box.size[axis] = 1.0
			var wall := CollisionShape3D.new()
			wall.shape = box
			wall.position[axis] = side * (SIDE + 1.0) / 2.0
			walls.add_child(wall)
	add_child(walls)


## It comes late in its clip, so that the room has been traced by then.
func click() -> AudioStreamWAV:
	var data := PackedByteArray()
	data.resize(2 * RATE)
	data.encode_s16(RATE, 16384)
	var stream := AudioStreamWAV.new()
	stream.format = AudioStreamWAV.FORMAT_16_BITS
	stream.mix_rate = RATE
	stream.data = data
	return stream
