extends "res://fixtures/real_time_fixture.gd"
## In real time: the memory that a terrain of 500,000 triangles takes, and what is left once it has gone.

const SIDE := 501


func resident_mb() -> float:
	return int(FileAccess.open("/proc/self/statm", FileAccess.READ).get_line().split(" ")[1]) * 4096 / 1e6


## Memory goes back on another thread, so it waits for that, and gives up only after many ticks.
func settle_under(limit_mb: float) -> float:
	await frames(2)
	while not Earshot.get_statistics().is_ready:
		await frames(1)
	var ticks: int = Earshot.get_statistics().ticks
	var mb := resident_mb()
	while mb > limit_mb and Earshot.get_statistics().ticks < ticks + 400:
		await frames(1)
		mb = resident_mb()
	return mb


func run() -> void:
	var terrain := HeightMapShape3D.new()
	terrain.map_width = SIDE
	terrain.map_depth = SIDE
	var heights := terrain.map_data
	for index in heights.size():
		heights[index] = sin(index % SIDE * 0.1) + sin(index * 0.1 / SIDE) + 0.05 * sin(index * index) - 4
	terrain.map_data = heights
	var body := StaticBody3D.new()
	collider(body, terrain)
	# The physics' own copy is made now, and stays.
	add_child(body)
	await steps(2)
	remove_child(body)
	player(noise(0.5, true), Vector3(0, 0, -2)).play()
	await mix(0.5)
	var before_mb := resident_mb()
	add_child(body)
	report("added", await settle_under(INF) - before_mb)
	report("triangles", Earshot.get_statistics().triangles)
	remove_child(body)
	report("kept", await settle_under(before_mb + float(OS.get_cmdline_user_args()[1])) - before_mb)
	body.free()
