extends "res://fixtures/fixture.gd"
## Adopted players that name a bus before the game makes it. It needs no physics.


func run() -> void:
	Earshot.adopt_players = true
	var node := player_of("adopted", tone(640), Vector3(0, 0, -10)) as AudioStreamPlayer3D
	node.bus = &"Late"
	node.pitch_scale = 1.25
	node.max_polyphony = 2
	add_child(node)
	node.play()
	await hear("missing")
	AudioServer.set_bus_volume_db(add_bus("Late"), -12.0)
	await hear("made")
	report("name", node.bus)
	node.bus = &"Master"
	node.stop()
	node.play()
	await hear("again")
	var parent := Node3D.new()
	add_child(parent)
	node.reparent(parent)
	await hear("reparented")
	node.max_distance = 5.0
	await hear("out-of-range", 0.4)
	node.max_distance = 0.0
	await hear("back", 0.4)
	node.stream = noise(0.1)
	var finished := []
	node.finished.connect(finished.append.bind(true))
	node.play()
	await wait(0.05)
	node.play()
	await wait(0.4)
	report("end", {"finished": finished.size(), "playing": node.playing, "children": node.get_child_count()})
	node.free()
	await wait(0.2)
