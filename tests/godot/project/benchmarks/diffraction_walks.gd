extends "res://fixtures/fixture.gd"
## Records the walks of tools/diffraction/played-walks.ts in real time. Its argument is the file that holds their plan.
## Two sounds play at each walk's source, on buses of their own: a periodic noise with no late reverb, and a tone.

const SETTLING_SECONDS := 3.0

var plan: Dictionary
var captures: Dictionary[String, AudioEffectCapture] = {}
var sounds: Dictionary[String, AudioStream] = {}
var rigid := material(0.0)
var level: Node3D


func point(values: Array) -> Vector3:
	return Vector3(values[0], values[1], values[2])


func between(points: Array, ticks: float) -> Vector3:
	var last := points.size() - 1
	return point(points[mini(int(ticks), last)]).lerp(point(points[mini(int(ticks) + 1, last)]), fmod(ticks, 1.0))


func add_shape(body: PhysicsBody3D, shape: Dictionary) -> PhysicsBody3D:
	match shape.kind:
		"box":
			collider(body, box_shape(point(shape.high) - point(shape.low)), (point(shape.high) + point(shape.low)) / 2)
		"mesh":
			var mesh := ConcavePolygonShape3D.new()
			mesh.set_faces(PackedFloat32Array(shape.triangles).to_byte_array().to_vector3_array())
			collider(body, mesh)
		"heightMap":
			var map := HeightMapShape3D.new()
			map.map_width = shape.width
			map.map_depth = shape.heights.size() / shape.width
			map.map_data = shape.heights
			collider(body, map).scale = Vector3(shape.cellMetres, 1, shape.cellMetres)
		_:
			push_error("A walk in real time cannot have a shape of the kind " + shape.kind)
	level.add_child(body)
	return body


func add_players(walk: Dictionary) -> void:
	for label in sounds:
		var node := player(sounds[label], point(walk.source), level)
		node.bus = label
		node.unit_size = 1
		node.late_gain_db = -80 if label == "noise" else 0
		node.play()
	for at: Array in walk.others:
		var node := player(sounds.noise, point(at), level)
		node.unit_size = 1
		node.play()


func record(walk: Dictionary) -> void:
	level = Node3D.new()
	level.set_meta(&"earshot_material", rigid)
	add_child(level)
	for shape: Dictionary in walk.shapes:
		add_shape(StaticBody3D.new(), shape)
	var door: AnimatableBody3D
	if walk.has("door"):
		door = AnimatableBody3D.new()
		door.sync_to_physics = false
		add_shape(door, walk.door.shape)
	camera.position = point(walk.listeners[0])
	await wait(0.5)
	add_players(walk)
	await wait(SETTLING_SECONDS)

	for label in captures:
		captures[label].clear_buffer()
	var before := Earshot.get_statistics()
	var tiers := {}
	var longest_wait := 0
	var ticks := 0.0
	while ticks < walk.listeners.size() + plan.endSeconds / plan.tickSeconds:
		await frames(1)
		ticks += get_process_delta_time() / plan.tickSeconds
		camera.position = between(walk.listeners, ticks)
		if door:
			door.position = between(walk.door.places, ticks)
		var statistics := Earshot.get_statistics()
		tiers[statistics.tier] = true
		longest_wait = maxi(longest_wait, statistics.longest_wait_ticks)
	for label in captures:
		var file := FileAccess.open(walk.recording + label, FileAccess.WRITE)
		file.store_buffer(captures[label].get_buffer(captures[label].get_frames_available()).to_byte_array())
	var after := Earshot.get_statistics()
	report(walk.name, {
		tiers = tiers.keys(),
		longestWaitTicks = longest_wait,
		voices = after.voices,
		lateBlocks = after.late_blocks - before.late_blocks,
	})
	level.free()
	Earshot.cut_tails()


func run() -> void:
	plan = JSON.parse_string(FileAccess.get_file_as_string(OS.get_cmdline_user_args()[1]))
	report("device", {driver = AudioServer.get_driver_name(), rateHz = AudioServer.get_mix_rate()})
	rigid.scattering = Vector3.ZERO
	Earshot.tier = plan.tier
	sounds.tone = tone(plan.toneHz)
	sounds.noise = clip(plan.tickSeconds, func(time: float) -> float:
		var sum := 0.0
		for line: Dictionary in plan.lines:
			sum += line.amplitude * sin(TAU * (line.hz * time + line.turns))
		return sum, true)
	for label in sounds:
		captures[label] = AudioEffectCapture.new()
		captures[label].buffer_length = 20.0
		AudioServer.add_bus_effect(add_bus(label), captures[label])
	for walk: Dictionary in plan.walks:
		await record(walk)
