extends "res://fixtures/fixture.gd"


func run() -> void:
	var burst := noise(0.02, false, 0.03)
	var at := Vector3(2, 0.3, -1.5)
	await frames(2)
	stock_player(burst, at).play()
	await take("stock", 0.3)

	# The room, the node and the shot all come in one frame, before Earshot has done anything.
	var walls := room(Vector3(7, 3, 5), "plaster")
	var first := player(burst, at)
	first.play()
	await take("first", 1.6)
	for i in 8:
		first.play()
		await wait(0.1)
	await wait(1.6)
	first.play()
	await take("tenth", 1.6)

	var short := noise(0.02)
	var kept := player(short, at)
	kept.play()
	await take("kept", 1.6)
	var freed := player(short, at)
	freed.finished.connect(freed.queue_free)
	freed.play()
	await take("freed", 1.6)
	report("is_freed", not is_instance_valid(freed))

	AudioServer.add_bus(1)
	AudioServer.set_bus_name(1, "Idle")
	kept.bus = &"Idle"
	kept.play()
	await take("idle-bus", 1.6)
	AudioServer.set_bus_volume_db(1, -12.0)
	kept.play()
	await take("quiet-bus", 1.6)
	AudioServer.set_bus_volume_db(1, 0.0)
	AudioServer.set_bus_solo(1, true)
	AudioServer.add_bus()
	AudioServer.set_bus_name(AudioServer.bus_count - 1, "Other")
	first.bus = &"Other"
	kept.play()
	first.play()
	await take("solo-bus", 1.6)
	AudioServer.set_bus_solo(1, false)
	AudioServer.set_bus_layout(AudioBusLayout.new())
	kept.play()
	await take("new-layout", 1.6)

	walls.free()
	room(Vector3(7, 3, 5) * 10.0, "plaster", 2.0)
	Earshot.units_per_metre = 10.0
	kept.position = at * 10.0
	kept.unit_size = 100.0
	kept.play()
	await take("decimetres", 1.6)

	get_child(-1).free()
	Earshot.units_per_metre = 1.0
	room(Vector3(20, 12, 16), material(0.06))
	kept.position = at
	kept.unit_size = 10.0
	kept.bus = &"Master"
	kept.play()
	await take("long", 5.0)
