extends "res://fixtures/fixture.gd"
## A benchmark, in real time: `query_path` between places that are new each time.

const ROUNDS := 300
const ROOM := Vector3(6, 3, 6)

var random := RandomNumberGenerator.new()


func somewhere(centre: Vector3, reach: Vector3) -> Vector3:
	return centre + Vector3(random.randf_range(-1, 1), random.randf_range(-1, 1), random.randf_range(-1, 1)) * reach


func time_queries(label: String, from: Vector3, to: Vector3, reach: Vector3) -> void:
	var asked := stock_player(noise(0.1), from)
	await wait(0.5)
	for kind: String in ["a point", "a player"]:
		var times: Array[float] = []
		for turn in ROUNDS:
			if turn % 10 == 0:
				await frames(1)
			asked.position = somewhere(from, reach)
			var listener := somewhere(to, reach)
			var began := Time.get_ticks_usec()
			Earshot.query_path(asked if kind == "a player" else asked.position, listener)
			times.append((Time.get_ticks_usec() - began) / 1000.0)
		report("%s, %s" % [label, kind], times)
	asked.free()


func time_rooms() -> void:
	var walls := room(Vector3(ROOM.x, ROOM.y, 3 * ROOM.z), "plaster")
	for side: float in [-1, 1]:
		var door := Vector3(1.5 * side, 0, side * ROOM.z / 2)
		box(StaticBody3D.new(), door + Vector3(-3, 0, 0), Vector3(5, ROOM.y, 0.2), walls)
		box(StaticBody3D.new(), door + Vector3(3, 0, 0), Vector3(5, ROOM.y, 0.2), walls)
		box(StaticBody3D.new(), door + Vector3(0, 1.05, 0), Vector3(1, 0.9, 0.2), walls)
	var labels: Array[String] = ["In one room", "Through a doorway", "Through two doorways"]
	for index in labels.size():
		await time_queries(labels[index], Vector3(0, 0, -ROOM.z), Vector3(0, 0, (index - 1) * ROOM.z), ROOM * 0.4)
	walls.free()


func time_corridor() -> void:
	var walls := room(Vector3(24, 3, 24), "plaster")
	box(StaticBody3D.new(), Vector3(1, 0, 1), Vector3(22, 3, 22), walls)
	await time_queries("Round a corridor's corner", Vector3(3, 0, -11), Vector3(-11, 0, 3), Vector3.ONE * 0.8)
	walls.free()


func time_buildings() -> void:
	box(StaticBody3D.new(), Vector3.DOWN * 2, Vector3(400, 1, 400))
	for index in 5:
		box(StaticBody3D.new(), somewhere(Vector3(0, 0, 12 * index - 24), Vector3(4, 1, 0)), Vector3(6, 8, 8))
	await time_queries("Among buildings", Vector3.LEFT * 16, Vector3.RIGHT * 16, Vector3(6, 1, 20))


func run() -> void:
	random.seed = 1
	await time_rooms()
	await time_corridor()
	await time_buildings()
