extends "res://fixtures/fixture.gd"
## A benchmark, in real time: looping players in the hall of tools/bench/hall.ts, with everything moving.
## Its argument is JSON: hall, count, player ("earshot" or "stock"), settings, and optionally burst, or far for
## further players that are out of range. With props in the place of hall, the level is a terrain with that
## many trees and rocks.

const Terrain := preload("res://benchmarks/terrain.gd")
const CRATES := 8

var random := RandomNumberGenerator.new()
var homes: Dictionary[Node3D, Vector3] = {}
var seconds := 0.0
var terrain: Terrain


func somewhere() -> Vector3:
	return Vector3(random.randf_range(-26, 26), random.randf_range(1.5, 2.5), random.randf_range(-16, 16))


## The point's height is taken from the ground.
func over_ground(point: Vector3) -> Vector3:
	return point + Vector3.UP * terrain.height_at(point) if terrain else point


func status(path: String) -> String:
	var file := FileAccess.open("/proc/self/" + path, FileAccess.READ)
	return file.get_line()


func megabytes() -> float:
	return int(status("statm").split(" ")[1]) * 4096 / 1e6


func processor_seconds() -> float:
	var fields := status("stat").rsplit(")", true, 1)[1].split(" ", false)
	return (int(fields[11]) + int(fields[12])) / 100.0


func move(delta: float) -> void:
	seconds += delta
	camera.position = over_ground(Vector3(5 * sin(seconds / 4), 1.7, 5 * cos(seconds / 4)))
	camera.rotation.y = sin(seconds)
	for node in homes:
		var angle := seconds + homes[node].x
		node.position = over_ground(homes[node] + Vector3(sin(angle), 0, cos(angle)) * 2)


func watch(duration: float, is_moving: bool) -> Dictionary:
	var seen := {"ticksMs": [], "framesMs": [], "waits": []}
	var began := [Time.get_ticks_usec(), processor_seconds(), Earshot.get_statistics()]
	var ticks: int = began[2].ticks
	while Time.get_ticks_usec() - began[0] < 1e6 * duration:
		await frames(1)
		if is_moving:
			move(get_process_delta_time())
		var statistics := Earshot.get_statistics()
		seen.framesMs.append(statistics.frame_ms)
		if statistics.ticks > ticks:
			seen.ticksMs.append(statistics.tick_ms)
			seen.waits.append(statistics.longest_wait_ticks)
		ticks = statistics.ticks
	seen.cores = (processor_seconds() - began[1]) / duration
	seen.before = began[2]
	seen.after = Earshot.get_statistics()
	return seen


func add_players(kind: String, count: int, stream: AudioStream) -> void:
	for index in count:
		var node := player_of(kind, stream, somewhere())
		homes[node] = node.position
		node.position = over_ground(node.position)
		add_child(node)
		node.call("play", random.randf() * 0.2)


func add_players_out_of_range(kind: String, count: int, stream: AudioStream) -> void:
	for index in count:
		var node := player_of(kind, stream, somewhere() * 10 + Vector3(1000, 0, 0))
		node.set("max_distance", 50.0)
		add_child(node)
		node.call("play", random.randf() * 0.2)


func add_hall(path: String) -> void:
	var shape := ConcavePolygonShape3D.new()
	shape.set_faces(FileAccess.get_file_as_bytes(path).to_vector3_array())
	var hall := StaticBody3D.new()
	hall.set_meta(&"earshot_material", "concrete")
	collider(hall, shape)
	add_child(hall)


func run() -> void:
	random.seed = 5
	var plan: Dictionary = JSON.parse_string(OS.get_cmdline_user_args()[1])
	var is_stock: bool = plan.player == "stock"
	Earshot.output_mode = "headphones"
	Earshot.protection = true
	Earshot.voice_pool = 512
	Earshot.voice_ceilings = {"other": 512}
	for setting: String in plan.settings:
		Earshot.set(setting, plan.settings[setting])
	if plan.has("props"):
		terrain = Terrain.new(int(plan.props))
		add_child(terrain)
	else:
		add_hall(plan.hall)
	for crate in CRATES:
		var body := box(AnimatableBody3D.new(), somewhere(), Vector3.ONE * 1.5)
		homes[body] = body.position
	var sound := noise(1.0, true)
	while not is_stock and (Earshot.query_room().is_empty() or not Earshot.get_statistics().is_ready):
		await frames(1)
	report("empty", await watch(1.5, true))
	var before := megabytes()
	add_players(plan.player, int(plan.count), sound)
	add_players_out_of_range(plan.player, int(plan.get("far", 0)), sound)
	await watch(2.0 + plan.count / 100.0, true)
	report("moving", await watch(plan.get("seconds", 5.0), true))
	report("megabytes", megabytes() - before)
	if plan.has("burst"):
		add_players(plan.player, int(plan.burst), noise(4.0))
		report("burst", await watch(4.0, true))
		report("after", await watch(plan.seconds, true))
	elif plan.get("rests", false):
		await watch(8.0, false)
		report("still", await watch(1.5, false))
