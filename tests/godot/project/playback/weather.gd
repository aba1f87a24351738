extends "res://fixtures/fixture.gd"

var drops: Array[Array] = []


func ambience(stream: AudioStream) -> EarshotAmbience:
	var node := EarshotAmbience.new()
	node.stream = stream
	add_child(node)
	node.play()
	return node


func listen(label: String) -> void:
	await wait(0.4)
	await take(label, 1.0)


func run() -> void:
	var loop := noise(4.0, true)
	var flat := AudioStreamPlayer.new()
	flat.stream = loop
	add_child(flat)
	flat.play()
	await listen("flat")
	flat.free()

	var rain := ambience(loop)
	await listen("open")
	Earshot.output_mode = "headphones"
	await listen("headphones")
	Earshot.output_mode = "omni"
	rain.volume_db = -12
	await listen("turned down")
	rain.volume_db = 0
	AudioServer.set_bus_volume_db(add_bus("Weather"), -6)
	rain.bus = &"Weather"
	await listen("on a bus")
	rain.bus = &"Master"
	get_tree().paused = true
	await listen("paused")
	get_tree().paused = false
	await listen("unpaused")
	report("pooled", Earshot.get_statistics().sounding.other)

	var walls := room(Vector3(6, 3, 4), material(0.5, 20.0))
	await listen("indoors")
	report("sky", Earshot.query_sky().bands_db.y)
	Earshot.late = "probe"
	await wait(1.0)
	await listen("indoors, probe")
	Earshot.late = "traced"

	rain.stream = null
	rain.drop_stream = noise(0.01)
	rain.drops_per_second = 30
	var is_open := func(index: int) -> bool: return Earshot.get_openness(Vector3(20 + 9 * index, 5, 0)) > 0.9
	report("open points", range(70).filter(is_open).size())
	rain.drop_landed.connect(func(at: Vector3) -> void: drops.append([at.x, at.y, at.z]))
	rain.play()
	await take("drumming", 2.0)
	report("drops", drops)
	walls.free()
	await wait(0.3)
	drops.clear()
	await listen("nothing to land on")
	report("drops in the open", drops.size())
	rain.free()

	var thunder := ambience(noise(1.6))
	thunder.finished.connect(func() -> void: report("finished", thunder.playing))
	await listen("one-shot")
	await listen("over")
