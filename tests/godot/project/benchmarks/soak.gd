extends "res://fixtures/fixture.gd"
## The game of `npm run soak`. The listener runs down an endless street whose chunks come and go, with shots all round.
## Its argument is JSON: seconds, and pilotsHz, the tones that it carries for tools/soak/dropouts.ts.

const CHUNK_METRES := 32.0
const CHUNKS_EACH_WAY := 3
const PROPS := 200
const METRES_PER_SECOND := 5.0
const SHIFT_METRES := 8 * CHUNK_METRES
const SHOTS_PER_SECOND := 6.0
const WARM_UP_SECONDS := 10.0
const PLANTED_MS := 300

var random := RandomNumberGenerator.new()
var chunks: Array[Node3D] = []
var hum: AudioStream
var shot: AudioStream
var wall := box_shape(Vector3(8, 3, 0.3))
var counts := {"chunks": 0, "shifts": 0, "shots": 0, "mostVoices": 0}
var due_shots := 0.0


## All but the pilots stay under 2 kHz, where the detector does not listen.
func chord(time: float) -> float:
	return 0.03 * (sin(TAU * 110 * time) + sin(TAU * 467 * time) + sin(TAU * 1321 * time))


func beside_street() -> Vector3:
	var side := 1 if random.randf() < 0.5 else -1
	return Vector3(random.randf() * CHUNK_METRES, 0.5, side * random.randf_range(4, 30))


func add_ground(chunk: Node3D) -> void:
	var ground := HeightMapShape3D.new()
	ground.map_width = int(CHUNK_METRES) + 1
	ground.map_depth = 65
	var heights := ground.map_data
	for index in heights.size():
		heights[index] = random.randf_range(-0.2, 0)
	ground.map_data = heights
	var body := StaticBody3D.new()
	collider(body, ground, Vector3.RIGHT * CHUNK_METRES / 2)
	chunk.add_child(body)


func add_house(chunk: Node3D) -> void:
	var house := room(Vector3(8, 3, 6), "concrete")
	house.reparent(chunk, false)
	house.position = Vector3(CHUNK_METRES / 2, 1.5, 8)
	house.get_child(4).free()
	var door := box(AnimatableBody3D.new(), Vector3(0, 0, -3.1), Vector3(8, 3, 0.1), house)
	door.set_meta(&"earshot_material", "wood")
	chunk.set_meta(&"door", door)
	for kind: String in ["earshot", "adopted"]:
		for at: Vector3 in [house.position, beside_street() + Vector3.UP * 2]:
			var loop := player_of(kind, hum, at)
			loop.set("autoplay", true)
			loop.set("unit_size", 3.0)
			loop.set("pitch_scale", random.randf_range(0.7, 1.4))
			chunk.add_child(loop)


func add_chunk() -> void:
	var chunk := Node3D.new()
	chunk.position.x = chunks[-1].position.x + CHUNK_METRES if chunks else -CHUNKS_EACH_WAY * CHUNK_METRES
	add_ground(chunk)
	add_house(chunk)
	for index in PROPS:
		box(StaticBody3D.new(), beside_street(), Vector3.ONE * random.randf_range(0.4, 1.5), chunk)
	add_child(chunk)
	var body := PhysicsServer3D.body_create()
	PhysicsServer3D.body_set_mode(body, PhysicsServer3D.BODY_MODE_STATIC)
	PhysicsServer3D.body_add_shape(body, wall.get_rid(), Transform3D(Basis.IDENTITY, Vector3(8, 1.5, -5)))
	PhysicsServer3D.body_set_state(body, PhysicsServer3D.BODY_STATE_TRANSFORM, chunk.transform)
	PhysicsServer3D.body_set_space(body, get_world_3d().space)
	chunk.set_meta(&"body", body)
	chunks.append(chunk)
	counts.chunks += 1


func free_oldest_chunk() -> void:
	var chunk: Node3D = chunks.pop_front()
	PhysicsServer3D.free_rid(chunk.get_meta(&"body"))
	chunk.queue_free()


func shift_origin() -> void:
	for node: Node3D in get_children():
		node.position.x -= SHIFT_METRES
	for chunk in chunks:
		PhysicsServer3D.body_set_state(chunk.get_meta(&"body"), PhysicsServer3D.BODY_STATE_TRANSFORM, chunk.transform)
	counts.shifts += 1


func _process(delta: float) -> void:
	if not chunks:
		return
	camera.position.x += METRES_PER_SECOND * delta
	camera.rotation.y = sin(Engine.get_physics_frames() / 120.0)
	if camera.position.x > SHIFT_METRES:
		shift_origin()
	if camera.position.x - chunks[0].position.x > (CHUNKS_EACH_WAY + 1) * CHUNK_METRES:
		free_oldest_chunk()
		add_chunk()
	due_shots += SHOTS_PER_SECOND * delta
	if due_shots >= 1:
		due_shots = 0
		var sound := player(shot, beside_street() + Vector3(camera.position.x - CHUNK_METRES / 2, 2, 0))
		sound.unit_size = 5.0
		sound.finished.connect(sound.queue_free)
		sound.play()
		counts.shots += 1


func _physics_process(_delta: float) -> void:
	for chunk in chunks:
		chunk.get_meta(&"door").position.x = 2 + 2 * sin(Engine.get_physics_frames() / 60.0)


func resident_mb() -> float:
	return int(FileAccess.open("/proc/self/statm", FileAccess.READ).get_line().split(" ")[1]) * 4096 / 1e6


## They go through the whole renderer, but have no reflections, which would make their level vary.
func carry_pilots(all_hz: Array) -> void:
	var sample_at := func(time: float) -> float: return 0.05 * (sin(TAU * all_hz[0] * time) + sin(TAU * all_hz[1] * time))
	var pilots := player(clip(1.0, sample_at, true), Vector3.UP, camera)
	pilots.early_gain_db = -80
	pilots.late_gain_db = -80
	pilots.play()


func run() -> void:
	var plan: Dictionary = JSON.parse_string(OS.get_cmdline_user_args()[1])
	report("driver", AudioServer.get_driver_name())
	if AudioServer.get_driver_name() != "PulseAudio" and Engine.get_write_movie_path() == "":
		return
	random.seed = 1
	Earshot.output_mode = "headphones"
	Earshot.protection = true
	Earshot.adopt_players = true
	hum = clip(1.0, chord, true)
	shot = clip(0.2, func(time: float) -> float: return 3 * chord(time) * sin(PI * time / 0.2) ** 2)
	camera.position.y = 1.7
	carry_pilots(plan.pilotsHz)
	for index in 2 * CHUNKS_EACH_WAY + 1:
		add_chunk()
	await wait(WARM_UP_SECONDS)

	print("MARK begun")
	counts = {"chunks": 0, "shifts": 0, "shots": 0, "mostVoices": 0}
	var figures := {"before": Earshot.get_statistics(), "megabytes": []}
	for second in range(1, ceili(plan.seconds) + 1):
		await wait(1.0)
		figures.megabytes.append(resident_mb())
		counts.mostVoices = maxi(counts.mostVoices, Earshot.get_statistics().voices)
		if second % 60 == 0:
			print("PROGRESS %.0f min, %.0f MB" % [second / 60.0, figures.megabytes[-1]])
	print("MARK ended")
	figures.after = Earshot.get_statistics()
	report("soak", figures.merged(counts))

	await wait(1.0)
	AudioServer.lock()
	OS.delay_msec(PLANTED_MS)
	AudioServer.unlock()
	await wait(1.0)
	print("MARK planted")
	await wait(1.0)
	while chunks:
		free_oldest_chunk()
	await frames(2)
