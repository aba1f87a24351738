extends "res://fixtures/fixture.gd"
## A steady sound that is mostly reverb plays on "Effects" while the layout changes round it.


func index(bus_name: String) -> int:
	return AudioServer.get_bus_index(bus_name)


func names_in(layout: AudioBusLayout) -> Array:
	var names := []
	for property in layout.get_property_list():
		if property.name.ends_with("/name"):
			names.append(layout.get(property.name))
	return names


func run() -> void:
	Earshot.adopt_players = true
	room(Vector3(7, 3, 5), "plaster")
	for kind: String in ["stock", "earshot", "adopted"]:
		AudioServer.set_bus_layout(AudioBusLayout.new())
		add_bus("World")
		add_bus("Effects", "World")
		add_bus("Music")
		var node := player_of(kind, noise(0.1, true), Vector3(2, 0.3, -1.5))
		node.set("bus", &"Effects")
		add_child(node)
		node.call("play")
		await wait(1.5)
		await change_layout(kind + "/", node)
		node.free()


func change_layout(prefix: String, node: Node) -> void:
	await hear(prefix + "plain")
	var saved := Earshot.generate_bus_layout()
	report(prefix + "names", names_in(saved))
	AudioServer.set_bus_volume_db(index("World"), -6.0)
	await hear(prefix + "parent-volume")
	AudioServer.set_bus_mute(index("Effects"), true)
	await hear(prefix + "muted")
	AudioServer.set_bus_mute(index("Effects"), false)
	var amplifier := AudioEffectAmplify.new()
	amplifier.volume_db = -3.0
	AudioServer.add_bus_effect(index("Effects"), amplifier)
	await hear(prefix + "effect")
	report(prefix + "effects", AudioServer.get_bus_effect_count(index("Effects")))
	AudioServer.set_bus_solo(index("Music"), true)
	await hear(prefix + "other-solo")
	for bus_name: String in ["World", "Effects"]:
		AudioServer.set_bus_solo(index(bus_name), true)
	await hear(prefix + "own-solo")
	for bus_name: String in ["World", "Effects", "Music"]:
		AudioServer.set_bus_solo(index(bus_name), false)
	AudioServer.move_bus(index("Effects"), -1)
	await hear(prefix + "moved-last")
	AudioServer.remove_bus(index("Music"))
	await hear(prefix + "other-removed")
	AudioServer.set_bus_name(index("Effects"), "Sounds")
	await hear(prefix + "renamed")
	node.set("bus", &"Sounds")
	await hear(prefix + "followed", 1.5)
	AudioServer.bus_count = 1
	await hear(prefix + "all-removed")
	node.set("bus", &"Effects")
	AudioServer.set_bus_layout(saved)
	await hear(prefix + "restored", 1.5)
	AudioServer.set_bus_layout(AudioServer.generate_bus_layout())
	await hear(prefix + "round-trip")
