extends "res://fixtures/fixture.gd"
## Under the simulated clock: a level loads, the listener walks, and a burst of shots is fired.


func run() -> void:
	room(Vector3(8, 3, 8), "generic")
	for index in 600:
		box(StaticBody3D.new(), Vector3(100 + 4 * (index % 25), 0, 4 * floori(index / 25.0)), Vector3.ONE)
	player(noise(0.5, true), Vector3(2, 0, 2)).play()
	var shot := noise(0.05)
	var probed_frames := 0
	var tiers: Array[String] = []
	for frame in 300:
		await frames(1)
		camera.position.x = frame / 100.0
		var statistics := Earshot.get_statistics()
		probed_frames += int(statistics.late == "probe")
		if not statistics.tier in tiers:
			tiers.append(statistics.tier)
		for index in 8 if frame == 200 else 0:
			player(shot, Vector3(index - 3.5, 0, -3)).play()
	report("probedFrames", probed_frames)
	report("tiers", tiers)
	report("bodies", Earshot.get_statistics().bodies)
