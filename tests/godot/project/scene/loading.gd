extends "res://fixtures/fixture.gd"
## In real time: a loop plays behind a wall while a level of many bodies is read.


func run() -> void:
	var capture := AudioEffectCapture.new()
	capture.buffer_length = 2.0
	AudioServer.add_bus_effect(0, capture)
	Earshot.output_mode = "omni"
	set_meta(&"earshot_material", material(1.0, 20.0, 0.2))
	for index in 2000:
		box(StaticBody3D.new(), Vector3(2 * (index % 100), -50, 2 * floori(index / 100.0)), Vector3.ONE)
	box(StaticBody3D.new(), Vector3(0, 0, -5), Vector3(400, 90, 0.2))
	player(tone(800), Vector3(0, 0, -10)).play()
	var peaks := {"probe": 0.0, "traced": 0.0}
	var frames_since := 0
	while frames_since < 60:
		await frames(1)
		var statistics := Earshot.get_statistics()
		frames_since += int(statistics.is_ready)
		for frame in capture.get_buffer(capture.get_frames_available()):
			peaks[statistics.late] = maxf(peaks[statistics.late], frame.x)
	report("peaks", peaks)
	report("late", Earshot.get_statistics().late)
