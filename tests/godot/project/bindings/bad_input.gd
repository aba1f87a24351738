extends "res://fixtures/fixture.gd"


func tagged(label: String, tag: Variant) -> void:
	var body := box(StaticBody3D.new(), Vector3(0, 0, -2), Vector3.ONE)
	body.name = label
	body.set_meta(&"earshot_material", tag)


func run() -> void:
	tagged("Door", "wod")
	tagged("Numbered", 3)
	tagged("Sponge", material(1.5))
	ProjectSettings.set_setting("earshot/output/mode", "headphone")
	ProjectSettings.set_setting("earshot/air/humidity_percent", 250.0)
	ProjectSettings.set_setting("earshot/materials/map", "wood")
	var node := player(noise(0.5, true), Vector3.ONE)
	node.name = "Radio"
	node.pitch_scale = 0.0
	node.play()
	var outside := EarshotPlayer3D.new()
	outside.stream = node.stream
	outside.play()
	outside.free()
	var nowhere := Vector3(NAN, 0, 0)
	report("nowhere", [Earshot.query_path(nowhere, Vector3.ZERO), Earshot.get_openness(nowhere), Earshot.get_enclosure(nowhere)])
	Earshot.play_music(node.stream)
	Earshot.set_music_layer("", NAN)
	await wait(0.5)
	await frames(30)
	report("after", {"playing": node.playing, "pitch": node.pitch_scale, "bodies": Earshot.get_statistics().bodies})
