extends "res://fixtures/fixture.gd"
## Movie Maker changes from a stereo device to a 7.1 one just after this has begun.

const PLACES := {"ahead": Vector3(0, 0, -10), "left": Vector3(-10, 0, 0), "behind-right": Vector3(5, 0, 8.66)}


func run() -> void:
	report("first-pairs", AudioServer.get_bus_channels(0))
	Earshot.output_mode = "auto"
	var survivor := Earshot.play(tone(840), PLACES.left)
	await hear("survivor", 0.4)
	Earshot.stop(survivor)
	Earshot.adopt_players = true
	for kind: String in ["earshot", "adopted"]:
		var node := player_of(kind, tone(840), PLACES.ahead)
		add_child(node)
		node.call("play")
		Earshot.output_mode = "auto"
		for speakers: String in ["device", "5.1", "3.1", "stereo"]:
			Earshot.speakers = speakers
			for place: String in PLACES:
				node.position = PLACES[place]
				await hear("%s/%s/%s" % [kind, speakers, place], 0.4)
		Earshot.output_mode = "headphones"
		await hear(kind + "/headphones")
		node.free()
	Earshot.output_mode = "speakers"
	Earshot.speakers = "device"
	room(Vector3(20, 12, 16), material(0.06))
	player(noise(0.02), Vector3(0, 0, -3)).play()
	await hear("tail", 3.0)
