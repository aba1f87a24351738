extends "res://fixtures/real_time_fixture.gd"
## Thousands of players, and hundreds of shots a second.


func run() -> void:
	keep_mixing()
	box(StaticBody3D.new(), Vector3(0, -2, 0), Vector3(1000, 1, 1000))
	while Earshot.query_room().is_empty() or not Earshot.get_statistics().is_ready:
		await frames(1)
	for kind: String in ["earshot", "adopted"]:
		await thousands(kind)
		await flood(kind)
	await paused_in_a_burst()


func flood(kind: String) -> void:
	var random := RandomNumberGenerator.new()
	random.seed = 1
	var shot := noise(0.1)
	var seen := {"finished": 0, "most_waiting": 0}
	for frame in 100:
		for index in 10:
			var node := player_of(kind, shot, Vector3(random.randf_range(-14, 14), 0, random.randf_range(-14, 14)))
			node.connect("finished", func() -> void: seen.finished += 1)
			node.connect("finished", node.queue_free)
			add_child(node)
			node.call("play")
		await frames(1)
		await steps(1)
		seen.most_waiting = maxi(seen.most_waiting, Earshot.get_statistics().waiting)
	await steps(3)
	await mix(0.4)
	await steps(3)
	report(kind + "/flood", seen)


## Godot starts a stock player in the first physics step after its play, and from then on it can be paused.
func paused_in_a_burst() -> void:
	var level := Node3D.new()
	add_child(level)
	var loop := tone(800)
	var crowd: Array[AudioStreamPlayer3D] = []
	for index in 1500:
		crowd.append(player_of("adopted" if index > 0 else "stock", loop, Vector3(1500.0 - index, 0, 0)))
		crowd[index].volume_db = 0.0 if index > 0 else -80.0
		level.add_child(crowd[index])
		crowd[index].play()
	await steps(2)
	for node in crowd:
		node.stream_paused = true
	var paused := crowd.filter(func(node: Node) -> bool: return node.get("stream_paused")).size()
	while Earshot.get_statistics().waiting > 0:
		await frames(1)
	await steps(40)
	var voices: int = Earshot.get_statistics().sounding.other
	await mix(1.0)
	peak_db()
	crowd[1].position.x = 10
	crowd[1].stream_paused = false
	await steps(20)
	await mix(0.3)
	report("paused-in-a-burst", {"paused": paused, "voices": voices, "resumed": peak_db()})
	level.free()
	await mix(0.3)


func thousands(kind: String) -> void:
	var level := Node3D.new()
	add_child(level)
	var faint := clip(1.0, func(_time: float) -> float: return 0.0, true)
	for index in 5000:
		var node := player_of(kind, faint if index < 4999 else tone(800), Vector3(5000.0 - index, 0, 0))
		node.set("max_distance", 30.0 * (index % 2))
		level.add_child(node)
		node.call("play")
	var solved: int = Earshot.get_statistics().sounding.other
	peak_db()
	await steps(2)
	await frames(1)
	var voices: int = Earshot.get_statistics().sounding.other - solved
	await mix(0.1)
	report(kind + "/thousands", {"voices": voices, "peak": peak_db(), "buses": AudioServer.bus_count})
	level.free()
	await mix(0.5)
	await steps(30)
	report(kind + "/left", Earshot.get_statistics())
