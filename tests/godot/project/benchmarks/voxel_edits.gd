extends "res://fixtures/fixture.gd"
## A benchmark, in real time: carves in a grid of 256³ cells, and then probes of a furnished hall.

const SIDE := 256
const ROUNDS := 120

var random := RandomNumberGenerator.new()


func random_point(reach: float) -> Vector3:
	return Vector3(random.randf_range(-1, 1), random.randf_range(-1, 1), random.randf_range(-1, 1)) * reach


## Each is the call, and the query after it that makes a world of the edit, less the same query again.
func time_carves() -> void:
	var grid := EarshotVoxels3D.new()
	grid.cell_size = Vector3.ONE * 0.25
	grid.position = -Vector3.ONE * 32
	grid.table = ["rock", "rock", "dirt"]
	grid.create(Vector3i.ONE * SIDE, 1)
	add_child(grid)
	for cave in 1500:
		grid.fill_sphere(random_point(32), random.randf_range(1, 3), 2 * (cave % 2))
	grid.carve_sphere(Vector3.ZERO, 6)
	var source := player(noise(1.0, true), Vector3(2, 0, 1))
	source.play()
	await wait(1.5)
	var times: Array[float] = []
	for turn in ROUNDS:
		await frames(2)
		var centre := random_point(1).normalized() * random.randf_range(7, 28)
		var marks: Array[int] = [Time.get_ticks_usec()]
		var changed := grid.carve_sphere(centre, 1.0)
		for repeat in 2:
			Earshot.query_path(Vector3.RIGHT, Vector3.ZERO)
			marks.append(Time.get_ticks_usec())
		if changed > 0:
			times.append((2 * marks[1] - marks[0] - marks[2]) / 1000.0)
	report("carves", times)
	source.free()
	grid.free()


## A shot is its probe, occlusion, reflections, table and voice. A query is two probes, one round each end, and a table.
func time_probes() -> void:
	Earshot.late = "probe"
	room(Vector3(30, 8, 20), "concrete")
	for piece in 200:
		box(StaticBody3D.new(), random_point(1) * Vector3(14, 0, 9) + Vector3.DOWN * 3.4, Vector3.ONE * 1.2)
	await wait(0.5)
	var tick := noise(0.05)
	var times: Array[float] = []
	for turn in ROUNDS:
		await frames(3)
		var began := Time.get_ticks_usec()
		Earshot.play(tick, random_point(1) * Vector3(14, 2, 9))
		times.append((Time.get_ticks_usec() - began) / 1000.0)
	report("shots", times)
	times = []
	for turn in ROUNDS:
		await frames(1)
		var ends: Array[Vector3] = [random_point(1) * Vector3(14, 2, 9), random_point(1) * Vector3(14, 2, 9)]
		var began := Time.get_ticks_usec()
		Earshot.query_path(ends[0], ends[1], true)
		times.append((Time.get_ticks_usec() - began) / 2000.0)
	report("probes", times)


func run() -> void:
	random.seed = 1
	await time_carves()
	await time_probes()
