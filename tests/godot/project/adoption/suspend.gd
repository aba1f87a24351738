extends "res://fixtures/real_time_fixture.gd"
## The test stands in for the editor, and toggles Suspend when it is asked to.


func toggle() -> void:
	var could_process := can_process()
	EngineDebugger.send_message("toggle_suspend", [])
	while can_process() == could_process:
		await frames(1)
	await frames(3)


func run() -> void:
	var node := player(siren(20.0), Vector3(0, 0, -10))
	var unheard := player(node.stream, Vector3(0, 0, -100))
	unheard.max_distance = 10.0
	var exempt := player(tone(300), Vector3(0, 0, -10))
	exempt.process_mode = Node.PROCESS_MODE_ALWAYS
	for each: EarshotPlayer3D in [node, unheard, exempt]:
		each.play()
	Earshot.play(tone(500), Vector3(0, 0, -10))
	await mix(0.5)
	await toggle()
	await mix(0.3)
	peak_db()
	var positions := [node.get_playback_position(), unheard.get_playback_position()]
	await mix(0.5)
	report("suspended", peak_db())
	report("moved", [node.get_playback_position() - positions[0], unheard.get_playback_position() - positions[1]])
	await toggle()
	await mix(0.3)
	report("resumed", peak_db())
