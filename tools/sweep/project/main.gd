## Plays the levels that the plan names, and prints a line for each sound. tools/sweep/judge.ts reads them.
extends Node3D

const Channel := preload("res://channel.gd")
const Level := preload("res://level.gd")
const Placer := preload("res://placer.gd")

## Sounds that play at once. Every third is near a surface. Each has a reverb of its own, so more would load the mixer.
const CHANNELS := 6
const SHOT_PERIODS := 2
## In windows: a shot with its travel and most of its reverb, the same for a loop to build up, and what is measured of it.
const SHOT_WINDOWS := 10
const SETTLING_WINDOWS := 7
const LOOP_WINDOWS := 2
const WALK_WINDOWS := 25
## The energy of a window that no longer holds anything of the last round.
const SILENCE := 1e-14

var _camera := Camera3D.new()
var _channels: Array[Channel] = []
var _loop := Channel.noise(0)
var _shot := Channel.noise(SHOT_PERIODS)
var _random := RandomNumberGenerator.new()


func _ready() -> void:
	var plan: Dictionary = JSON.parse_string(OS.get_cmdline_user_args()[0])
	for setting: String in plan.get("settings", {}):
		Earshot.set(setting, plan.settings[setting])
	add_child(_camera)
	for index in CHANNELS:
		_channels.append(Channel.new())
		add_child(_channels[index])
	for number: int in plan.levels:
		_random.seed = hash([int(plan.seed), number])
		var level := Level.new(number, _random)
		add_child(level)
		# CSG and GridMap have no bodies in their first frame.
		for frame in 3:
			await get_tree().physics_frame
		var placer := Placer.new(level, _random)
		while not Earshot.get_statistics().is_ready:
			await get_tree().process_frame
		var about := {"level": number, "label": level.label}
		for index in int(plan.rounds):
			await _play_round(placer, "loop" if index % 2 else "shot", 1, about)
		for index in int(plan.walks):
			await _play_round(placer, "walk", 1 if (index + number) % 2 else WALK_WINDOWS + 1, about)
		level.free()
	get_tree().quit()


## Godot frees a playback's old volumes two frames after they change, and crashes if a busy machine has held its mixer
## up for that long while it copies them. So each frame waits for a mix that is under way.
func _process(_delta: float) -> void:
	AudioServer.lock()
	AudioServer.unlock()


## Half are the defaults.
func _draw_properties() -> Dictionary:
	if _random.randf() < 0.5:
		return {}
	return {
		"unit_size": [1, 1, 3, 10, 30][_random.randi() % 5],
		"volume_db": _random.randi_range(-12, 6),
		"max_db": _random.randi_range(-6, 6),
		"attenuation_model": [0, 0, 0, 1, 2, 3][_random.randi() % 6],
		"max_distance": [0, 0, 200][_random.randi() % 3],
	}


## Draws listeners until one has a source in sight for every channel. Sources walk while the listener stands.
func _draw_round(placer: Placer, ear_points: int, source_points: int) -> Dictionary:
	while true:
		var ears := placer.listener(ear_points)
		var placements: Array[Placer.Placement] = []
		while placements.size() < CHANNELS:
			var placement := placer.source(ears, placements.size() % 3 == 0, source_points)
			if not placement:
				break
			placements.append(placement)
		if placements.size() == CHANNELS:
			return {"ears": ears, "placements": placements}
	return {}


func _play_round(placer: Placer, kind: String, ear_points: int, about: Dictionary) -> void:
	var drawn := _draw_round(placer, ear_points, WALK_WINDOWS + 1 if kind == "walk" and ear_points == 1 else 1)
	_pose(drawn, 0)
	await _fall_silent()
	var properties: Array[Dictionary] = []
	for channel in _channels:
		properties.append(_draw_properties())
		channel.play(_shot if kind == "shot" else _loop, properties[-1])
	if kind != "shot":
		await _record(SETTLING_WINDOWS)
	var windows: int = {"shot": SHOT_WINDOWS, "loop": LOOP_WINDOWS, "walk": WALK_WINDOWS}[kind]
	await _record(windows, drawn)
	for index in CHANNELS:
		var placement: Placer.Placement = drawn.placements[index]
		var energies := _channels[index].energies(windows)
		var sound := {
			"kind": kind,
			"listener": _triple(drawn.ears[0]),
			"source": _triple(placement.path[0]),
			"collider": placement.collider,
			"heightMetres": placement.height_metres,
			"properties": properties[index],
			"tier": Earshot.get_statistics().tier,
			"isShedding": Earshot.get_statistics().is_shedding,
			"adopted": energies[0],
			"stock": energies[1],
		}
		print("SOUND ", JSON.stringify(about.merged(sound), "", false, true))
	for channel in _channels:
		channel.stop()


func _fall_silent() -> void:
	Earshot.cut_tails()
	await _record(1)
	while _channels.any(func(channel: Channel) -> bool: return channel.energies(1)[0][0] > SILENCE):
		await _record(1)


## Counts the mixer's time, which a busy machine holds up with the sound.
func _record(windows: int, drawn := {}) -> void:
	AudioServer.lock()
	for channel in _channels:
		channel.rewind()
	AudioServer.unlock()
	var seconds := 0.0
	while _channels.any(func(channel: Channel) -> bool: return channel.recorded_seconds() < windows * Channel.WINDOW_SECONDS):
		await get_tree().process_frame
		seconds += get_process_delta_time()
		if drawn:
			_pose(drawn, seconds)


func _pose(drawn: Dictionary, seconds: float) -> void:
	_camera.position = _point_of(drawn.ears, seconds)
	for index in CHANNELS:
		_channels[index].position = _point_of(drawn.placements[index].path, seconds)


func _point_of(path: PackedVector3Array, seconds: float) -> Vector3:
	var steps := minf(seconds / Placer.STEP_SECONDS, path.size() - 1)
	return path[floori(steps)].lerp(path[ceili(steps)], fmod(steps, 1))


func _triple(point: Vector3) -> Array[float]:
	return [snappedf(point.x, 0.001), snappedf(point.y, 0.001), snappedf(point.z, 0.001)]
