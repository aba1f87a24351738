extends "res://fixtures/fixture.gd"
## A benchmark: a hall of 800,000 triangles and 45 live players, all added in one frame.

const TRIANGLES := 800000
const PLAYERS := 45
const HALL := Vector3(60, 10, 40)

var random := RandomNumberGenerator.new()


## A bumpy floor tile, unlike every other, so that nothing can be instanced.
func tile(triangles: int, width: float) -> ConcavePolygonShape3D:
	var cuts := ceili(sqrt(triangles / 2.0))
	var phase := random.randf() * TAU
	var point := func(x: int, z: int) -> Vector3:
		var along := Vector2(x, z) * width / cuts
		return Vector3(along.x, 0.3 * sin(along.x * 2 + phase) * cos(along.y * 3), along.y)
	var faces := PackedVector3Array()
	for x in cuts:
		for z in cuts:
			var corners: Array[Vector3] = [point.call(x, z), point.call(x + 1, z), point.call(x + 1, z + 1), point.call(x, z + 1)]
			faces.append_array([corners[0], corners[1], corners[2], corners[0], corners[2], corners[3]])
	var shape := ConcavePolygonShape3D.new()
	shape.set_faces(faces)
	return shape


func somewhere() -> Vector3:
	return Vector3(random.randf() - 0.5, 0, random.randf() - 0.5) * HALL * 0.9


func run() -> void:
	random.seed = 5
	Earshot.output_mode = "headphones"
	Earshot.adopt_players = true
	var kind := OS.get_cmdline_user_args()[1]
	var across := int(OS.get_cmdline_user_args()[2])
	var level := room(HALL, "concrete")
	remove_child(level)
	for index in across * across:
		var body := StaticBody3D.new()
		collider(body, tile(ceili(float(TRIANGLES) / (across * across)), HALL.z / across))
		body.position = Vector3(index % across, 0, floorf(float(index) / across)) * HALL.z / across - Vector3(20, 4, 20)
		level.add_child(body)
	for pillar in 30:
		box(StaticBody3D.new(), somewhere(), Vector3(1, HALL.y, 1), level)
	var sound := noise(0.5, true)
	var players: Array[Node3D] = []
	for index in PLAYERS:
		players.append(player_of(kind, sound, somewhere()))
		players[index].set("autoplay", true)
		level.add_child(players[index])
	await frames(5)

	add_child(level)
	var began := Time.get_ticks_usec()
	var ready_at := 0
	var frames_ms: Array[float] = []
	var ticks_ms: Array[float] = []
	await frames(1)
	while ready_at == 0 or Time.get_ticks_usec() < ready_at + 4e6:
		await frames(1)
		var seconds := (Time.get_ticks_usec() - began) / 1e6
		camera.position = Vector3(sin(seconds / 4), 0, cos(seconds / 4)) * 6
		for index in range(0, PLAYERS, 3):
			players[index].position += Vector3(sin(seconds + index), 0, cos(seconds + index)) * 0.03
		var statistics := Earshot.get_statistics()
		frames_ms.append(statistics.frame_ms)
		if ready_at > 0:
			ticks_ms.append(statistics.tick_ms)
		elif statistics.is_ready:
			ready_at = Time.get_ticks_usec()
	report("level", {
		"readySeconds": (ready_at - began) / 1e6, "framesMs": frames_ms, "ticksMs": ticks_ms,
		"statistics": Earshot.get_statistics(),
	})
