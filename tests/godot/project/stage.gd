extends Node3D
## The one fixture of the tests in Godot: a camera, sounds, boxes, and marks on the recording.

var camera := Camera3D.new()


func _init() -> void:
	add_child(camera)


func report(label: String, value: Variant) -> void:
	print("REPORT ", label, "\t", JSON.stringify(value))


func frames(count: int) -> void:
	for i in count:
		await get_tree().process_frame


func wait(seconds: float) -> void:
	await get_tree().create_timer(seconds, true, false, true).timeout


## Marks the next stretch of the recording.
func take(label: String, seconds: float) -> void:
	var first := Engine.get_process_frames()
	await wait(seconds)
	report(label, [first, Engine.get_process_frames()])


## A take of a steady sound, once a change has had time to act.
func hear(label: String, settle_seconds := 0.25) -> void:
	await wait(settle_seconds)
	await take(label, 0.1)


func clip(seconds: float, sample_at: Callable, loops := false) -> AudioStreamWAV:
	var stream := AudioStreamWAV.new()
	stream.format = AudioStreamWAV.FORMAT_16_BITS
	stream.mix_rate = int(AudioServer.get_mix_rate())
	var count := int(seconds * stream.mix_rate)
	var data := PackedByteArray()
	data.resize(2 * count)
	for i in count:
		data.encode_s16(2 * i, int(32767.0 * sample_at.call(float(i) / stream.mix_rate)))
	stream.data = data
	if loops:
		# Godot plays the frame at loop_end in the place of the first.
		stream.data = data + data.slice(0, 2)
		stream.loop_mode = AudioStreamWAV.LOOP_FORWARD
		stream.loop_end = count
	return stream


## Noise from about 300 to 2,500 Hz, after `silence` seconds.
func noise(seconds: float, loops := false, silence := 0.0) -> AudioStreamWAV:
	var random := RandomNumberGenerator.new()
	random.seed = 1
	var state: Array[float] = [0.0, 0.0, 0.0]
	var next := func(time: float) -> float:
		state[0] += 0.25 * (random.randf_range(-0.5, 0.5) - state[0])
		state[1] += 0.25 * (state[0] - state[1])
		state[2] += 0.05 * (state[1] - state[2])
		return state[1] - state[2] if time >= silence else 0.0
	return clip(silence + seconds, next, loops)


func tone(hz: float) -> AudioStreamWAV:
	return clip(1.0, func(time: float) -> float: return 0.1 * sin(TAU * hz * time), true)


## Rises from 600 Hz by 200 Hz a second, so that its pitch tells the time.
func siren(seconds: float) -> AudioStreamWAV:
	return clip(seconds, func(time: float) -> float: return 0.1 * sin(TAU * (600.0 + 100.0 * time) * time))


func player(stream: AudioStream, at: Vector3, parent: Node = self) -> EarshotPlayer3D:
	var node := EarshotPlayer3D.new()
	node.stream = stream
	node.position = at
	parent.add_child(node)
	return node


func stock_player(stream: AudioStream, at: Vector3) -> AudioStreamPlayer3D:
	var node := AudioStreamPlayer3D.new()
	node.stream = stream
	node.position = at
	add_child(node)
	return node


## While adoption is on: a "stock" player that opts out, an "adopted" one, or an "earshot" one. It is not in the tree.
func player_of(kind: String, stream: AudioStream, at: Vector3) -> Node3D:
	var node: Node3D = EarshotPlayer3D.new() if kind == "earshot" else AudioStreamPlayer3D.new()
	if kind == "stock":
		node.set_meta(&"earshot_adopt", false)
	node.set("stream", stream)
	node.position = at
	return node


func add_bus(bus_name: String, send := "Master") -> int:
	var bus := AudioServer.bus_count
	AudioServer.add_bus()
	AudioServer.set_bus_name(bus, bus_name)
	AudioServer.set_bus_send(bus, send)
	return bus


func material(absorption: float, loss_db := 200.0, thickness := 0.2) -> EarshotMaterial:
	var made := EarshotMaterial.new()
	made.absorption = Vector3.ONE * absorption
	made.scattering = Vector3.ONE * 0.5
	made.transmission_loss_db = Vector3.ONE * loss_db
	made.thickness = thickness
	return made


func collider(body: CollisionObject3D, shape: Shape3D, at := Vector3.ZERO) -> CollisionShape3D:
	var node := CollisionShape3D.new()
	node.shape = shape
	node.position = at
	body.add_child(node)
	return node


func box_shape(size: Vector3) -> BoxShape3D:
	var shape := BoxShape3D.new()
	shape.size = size
	return shape


## Gives a body a box, and adds it to `parent`.
func box(body: PhysicsBody3D, centre: Vector3, size: Vector3, parent: Node = self) -> PhysicsBody3D:
	collider(body, box_shape(size))
	body.position = centre
	parent.add_child(body)
	return body


## Six slabs round a space centred on the origin.
func room(size: Vector3, made: Variant, wall := 0.2) -> Node3D:
	var walls := Node3D.new()
	if made != null:
		walls.set_meta(&"earshot_material", made)
	for axis in 3:
		for side: float in [-0.5, 0.5]:
			var slab := size + Vector3.ONE * 2.0 * wall
			var centre := Vector3.ZERO
			slab[axis] = wall
			centre[axis] = side * (size[axis] + wall)
			box(StaticBody3D.new(), centre, slab, walls)
	add_child(walls)
	return walls
