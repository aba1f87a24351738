extends "res://fixtures/fixture.gd"


func run() -> void:
	var burst := noise(0.1, false, 0.03)
	await frames(2)
	var places := {"2": Vector3(0, 0, -2), "10": Vector3(0, 0, -10), "30": Vector3(0, 0, -30)}
	for label: String in places:
		stock_player(burst, places[label]).play()
		await take("stock-" + label, 0.3)
		for mode: String in ["omni", "speakers", "headphones"]:
			Earshot.output_mode = mode
			await wait(0.1)
			player(burst, places[label]).play()
			await take(mode + "-" + label, 0.35)

	Earshot.output_mode = "omni"
	for model in 4:
		for node: Node3D in [stock_player(burst, Vector3(0, 0, -15)), player(burst, Vector3(0, 0, -15))]:
			node.set("attenuation_model", model)
			node.set("max_distance", 60.0)
			node.set("volume_db", -4.0)
			node.call("play")
			await take("%s-model-%d" % [node.get_class(), model], 0.35)

	room(Vector3(34, 4, 8), null)
	camera.position = Vector3(-15, -0.4, 0.5)
	var source := player(noise(1.0, true), camera.position)
	source.play()
	await wait(1.0)
	await take("standing", 1.0)
	create_tween().tween_property(camera, "position:x", 15.0, 10.0)
	await take("walking", 10.0)
