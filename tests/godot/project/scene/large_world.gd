extends "res://fixtures/fixture.gd"
## Under the simulated clock, at 60 frames a second: how soon changes are heard among 2,500 bodies.

const SIDE := 50
const WALL := Vector3(20, 20, 0.2)
const SOURCE := Vector3(0, 0, -6)

var field: Array[PhysicsBody3D] = []


func until_ready() -> void:
	await frames(2)
	while not Earshot.get_statistics().is_ready:
		await frames(1)


func seconds_until_found(change: Callable) -> float:
	var before: int = Earshot.get_statistics().bodies
	var count := 0
	change.call()
	while Earshot.get_statistics().bodies == before and count < 1500:
		await frames(1)
		count += 1
	return count / 60.0


## The body is so many places from the corner of the field that is nearest to the listener.
func disable(along: int, across: int) -> void:
	field[along * SIDE + across].get_child(0).disabled = true


func edit_the_field() -> void:
	report("nearest", await seconds_until_found(disable.bind(3, 3)))
	report("nearer", await seconds_until_found(disable.bind(20, 20)))
	report("farthest", await seconds_until_found(disable.bind(SIDE - 1, SIDE - 1)))
	var teleport := func() -> void:
		disable(SIDE - 2, SIDE - 2)
		camera.position = field[-1].position + Vector3.UP * 20
	report("farthest, with the listener sent there", await seconds_until_found(teleport))
	camera.position = Vector3.ZERO
	await wait(0.5)


func wall_on_server(shape: Shape3D) -> RID:
	var body := PhysicsServer3D.body_create()
	PhysicsServer3D.body_set_mode(body, PhysicsServer3D.BODY_MODE_STATIC)
	PhysicsServer3D.body_add_shape(body, shape.get_rid(), Transform3D(Basis.IDENTITY, SOURCE / 2))
	PhysicsServer3D.body_set_space(body, get_world_3d().space)
	return body


func make_server_bodies(shot: AudioStream) -> void:
	var shape := box_shape(WALL)
	player(shot, SOURCE).play()
	await take("a shot in the open", 0.3)
	await wait(0.5)
	var body := wall_on_server(shape)
	player(shot, SOURCE).play()
	await take("a shot that comes with a server body", 0.3)
	var times: Array[float] = []
	for turn in 4:
		PhysicsServer3D.body_set_space(body, RID())
		await wait(0.5 + 0.05 * turn)
		times.append(await seconds_until_found(PhysicsServer3D.body_set_space.bind(body, get_world_3d().space)))
	report("recycled", times.max())
	PhysicsServer3D.free_rid(body)
	await wait(0.5)


## A wall, and enough small things under it to take a second to read.
func stream_in(label: String, stream: AudioStream) -> void:
	var chunk := Node3D.new()
	chunk.set_meta(&"earshot_material", material(1.0, 20.0))
	for index in 1600:
		box(StaticBody3D.new(), Vector3(index % 40 - 20, -22, floori(index / 40.0) - 20) / 2, Vector3.ONE * 0.1, chunk)
	box(StaticBody3D.new(), SOURCE / 2, WALL, chunk)
	add_child(chunk)
	var sound := player(stream, SOURCE, chunk)
	sound.play()
	await wait(0.15 if stream.get(&"loop_mode") else 0.0)
	await take(label + ", at once", 0.3)
	report(label + ", was ready", Earshot.get_statistics().is_ready)
	await until_ready()
	await wait(0.3)
	if not sound.playing:
		sound.play()
	await take(label + ", later", 0.3)
	chunk.free()
	await until_ready()
	await wait(0.3)


func run() -> void:
	Earshot.diffraction = false
	Earshot.tier = "low"
	set_meta(&"earshot_material", material(1.0))
	for index in SIDE * SIDE:
		field.append(box(StaticBody3D.new(), Vector3(floori(index / float(SIDE)), -5, index % SIDE) * 8, Vector3.ONE))
	player(clip(0.1, func(_time: float) -> float: return 0.0, true), Vector3.ONE).play()
	await until_ready()
	await wait(0.5)
	await stream_in("a loop", noise(0.3, true))
	await stream_in("a one-shot", noise(0.1))
	await edit_the_field()
	await make_server_bodies(noise(0.1))
