extends "res://fixtures/yard.gd"
## A benchmark: a level of untagged colliders, added in one frame. One in twenty is an invisible wall, and the rest have
## meshes. Its arguments are how many there are, and how many meshes then move all the time.

const KINDS := 200
const SPACING := 6.0
const WALL := Vector3(4, 3, 0.4)


## Of the main thread, with Godot's own work. Unlike the wall clock, it leaves out time that other programs took.
func processor_ms() -> float:
	return int(FileAccess.open("/proc/thread-self/schedstat", FileAccess.READ).get_line().split(" ")[0]) / 1e6


func mean_frame_ms(seconds: float, movers: Array[Node3D]) -> float:
	var began := Time.get_ticks_usec()
	var frames_ms: Array[float] = []
	while Time.get_ticks_usec() < began + 1e6 * seconds:
		await frames(1)
		for mover in movers:
			mover.position.x += 0.01
		frames_ms.append(Earshot.get_statistics().frame_ms)
	return frames_ms.reduce(func(sum: float, ms: float) -> float: return sum + ms, 0.0) / frames_ms.size()


func run() -> void:
	var count := int(OS.get_cmdline_user_args()[1])
	var across := ceili(sqrt(count))
	level = Node3D.new()
	var ground := PlaneMesh.new()
	ground.size = Vector2.ONE * across * SPACING
	ground.subdivide_width = 499
	ground.subdivide_depth = 499
	show_mesh(imported(ground), Vector3(0, GROUND, 0))
	bare(box_shape(Vector3(ground.size.x, 1, ground.size.y)), Vector3(0, GROUND - 0.5, 0))
	var meshes: Array[Mesh] = []
	for kind in KINDS:
		var mesh := box_mesh(WALL)
		mesh.subdivide_width = 10 + kind % 10
		mesh.subdivide_height = 10
		meshes.append(imported(mesh))
	var shape := box_shape(WALL)
	var movers: Array[Node3D] = []
	for index in count - 1:
		var at := (Vector3(index % across, 0, floorf(float(index) / across)) - Vector3(across - 1, 0, across - 1) / 2) * SPACING
		var body := bare(shape, at + Vector3(1, GROUND + WALL.y / 2, 1))
		if index % 20 != 0:
			show_mesh(meshes[index % KINDS], Vector3.ZERO, body)
		if index < int(OS.get_cmdline_user_args()[2]):
			movers.append(show_mesh(BoxMesh.new(), at + Vector3(0, GROUND + 0.5, 3)))
	player(noise(0.5, true), Vector3(0, 0, -2)).play()
	await frames(5)

	add_child(level)
	var began := Time.get_ticks_usec()
	# The frame that adds the level is as long as Godot's own signals make it.
	await frames(2)
	var longest_ms := 0.0
	while not Earshot.get_statistics().is_ready:
		var before_ms := processor_ms()
		await frames(1)
		longest_ms = maxf(longest_ms, processor_ms() - before_ms)
	var ready_seconds := (Time.get_ticks_usec() - began) / 1e6
	await wait(1)
	report("level", {
		"readySeconds": ready_seconds, "longestMs": longest_ms, "bodies": Earshot.get_statistics().bodies,
		"laterMs": await mean_frame_ms(3, movers),
	})
