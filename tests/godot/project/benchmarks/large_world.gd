extends "res://fixtures/fixture.gd"
## A benchmark: a large level enters the tree in one frame while a sound plays, rests, and is freed. Its arguments are
## what it is made of, and how many: "colliders", "instances" of one visual mesh, or the "triangles" of a terrain.

const SQUARE_METRES_EACH := 32.0


## Of the main thread, with Godot's own work. Unlike the wall clock, it leaves out time that other programs took.
func processor_ms() -> float:
	return int(FileAccess.open("/proc/thread-self/schedstat", FileAccess.READ).get_line().split(" ")[0]) / 1e6


func resident_mb() -> float:
	return int(FileAccess.open("/proc/self/statm", FileAccess.READ).get_line().split(" ")[1]) * 4096 / 1e6


## The processor's time in each frame, in order of length, for as long as `goes_on` is true of their count.
func time_frames(goes_on: Callable) -> Array[float]:
	var all: Array[float] = []
	await frames(1)
	var before_ms := processor_ms()
	while goes_on.call(all.size()):
		await frames(1)
		var now_ms := processor_ms()
		all.append(now_ms - before_ms)
		before_ms = now_ms
	all.sort()
	return all


func until_ready() -> Array[float]:
	return await time_frames(func(count: int) -> bool: return count < 2 or not Earshot.get_statistics().is_ready)


func mean_at_rest_ms() -> float:
	await wait(1.5)
	var all := await time_frames(func(count: int) -> bool: return count < 180)
	return all.reduce(func(sum: float, ms: float) -> float: return sum + ms, 0.0) / all.size()


func median_of_earshot_ms() -> float:
	var all: Array[float] = []
	for frame in 60:
		await frames(1)
		all.append(Earshot.get_statistics().frame_ms)
	all.sort()
	return all[30]


func make_level(kind: String, count: int) -> Node3D:
	var level := Node3D.new()
	var half := sqrt(count * SQUARE_METRES_EACH) / 2
	var sphere := SphereMesh.new()
	seed(1)
	if kind == "triangles":
		var terrain := HeightMapShape3D.new()
		terrain.map_width = roundi(sqrt(count / 2.0)) + 1
		terrain.map_depth = terrain.map_width
		var heights := terrain.map_data
		for index in heights.size():
			heights[index] = sin(index % terrain.map_width * 0.1) + sin(index * 0.1 / terrain.map_width) + randf() * 0.1 - 4
		terrain.map_data = heights
		level.add_child(StaticBody3D.new())
		collider(level.get_child(0), terrain)
		return level
	for index in count:
		var at := Vector3(randf_range(-half, half), 0, randf_range(-half, half))
		if kind == "colliders":
			box(StaticBody3D.new(), at, Vector3(randf_range(1, 4), 3, randf_range(1, 4)), level)
		else:
			var instance := MeshInstance3D.new()
			instance.mesh = sphere
			instance.position = at
			level.add_child(instance)
	return level


func run() -> void:
	var arguments := OS.get_cmdline_user_args()
	var level := make_level(arguments[1], int(arguments[2]))
	Earshot.visual_meshes = arguments[1] == "instances"
	camera.position.y = 1.6
	# Godot's own share, before Earshot has been given anything to do.
	add_child(level)
	var godot_ms := await mean_at_rest_ms()
	remove_child(level)
	player(noise(0.5, true), Vector3(0, 1.6, -2)).play()
	var empty_ms := await mean_at_rest_ms()

	var figures := {"godotMs": godot_ms, "emptyMs": empty_ms}
	var before_mb := resident_mb()
	add_child(level)
	await frames(2)
	var began := Time.get_ticks_usec()
	var reading := await until_ready()
	figures.readySeconds = (Time.get_ticks_usec() - began) / 1e6
	figures.readingSeconds = reading.reduce(func(sum: float, ms: float) -> float: return sum + ms, 0.0) / 1000
	figures.longestMs = reading[-1]
	figures.nearlyLongestMs = reading[int(0.99 * reading.size())]
	figures.restMs = await mean_at_rest_ms()
	figures.restMedianMs = await median_of_earshot_ms()
	figures.addedMb = resident_mb() - before_mb
	figures.statistics = Earshot.get_statistics()
	# It is kept, so that only Earshot's memory can go back.
	remove_child(level)
	await frames(2)
	figures.longestFreeingMs = (await until_ready())[-1]
	await wait(3)
	figures.keptMb = resident_mb() - before_mb
	level.free()
	report("world", figures)
