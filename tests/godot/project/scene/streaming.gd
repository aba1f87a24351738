extends "res://fixtures/real_time_fixture.gd"
## In real time, with stock nodes: chunks of many bodies come and go, each with a sealed room beside the listener that
## is last in its tree. Each report is the loudest sample since the one before.

const ROOM := Vector3(9, 0, 0)


func chunk(count: int) -> Node3D:
	var made := Node3D.new()
	for index in count:
		box(StaticBody3D.new(), Vector3(100 + 4 * (index % 50), 0, 4 * floori(index / 50.0)), Vector3.ONE, made)
	var walls := room(Vector3(6, 3, 6), "concrete", 0.3)
	remove_child(walls)
	walls.position = ROOM
	made.add_child(walls)
	return made


func listen(label: String) -> void:
	await frames(2)
	while not Earshot.get_statistics().is_ready:
		await frames(1)
	var ticks: int = Earshot.get_statistics().ticks
	while Earshot.get_statistics().ticks < ticks + 4:
		await frames(1)
	await mix(0.5)
	report(label, peak_db())


func sound(stream: AudioStream, parent: Node) -> Node3D:
	var node := player_of("adopted", stream, ROOM)
	node.autoplay = true
	parent.add_child(node)
	return node


func run() -> void:
	keep_mixing()
	box(StaticBody3D.new(), Vector3(0, -3, 0), Vector3(1000, 1, 1000))
	player(clip(0.1, func(_time: float) -> float: return 0.0, true), Vector3.ONE).play()
	await listen("silence")

	for loops: bool in [true, false]:
		var arrival := chunk(2000)
		sound(noise(2.0, loops), arrival)
		add_child(arrival)
		await listen("a loop that comes with it" if loops else "a one-shot that comes with it")
		arrival.get_child(-1).free()
		Earshot.cut_tails()
		await mix(0.5)
		arrival.free()
		await listen("gone")

	var old := chunk(2000)
	add_child(old)
	await listen("gone")
	var loop := sound(noise(1.0, true), self)
	await listen("sealed")
	var new := chunk(2000)
	old.free()
	add_child(new)
	await listen("a loop whose chunk is replaced")
	var parent := Node3D.new()
	add_child(parent)
	new.reparent(parent)
	await listen("a loop whose chunk is reparented")
	report("bodies", Earshot.get_statistics().bodies)
	report("late", Earshot.get_statistics().late)
	new.free()
	await listen("open")
	loop.free()
	await mix(0.5)
