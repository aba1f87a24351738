extends "res://stage.gd"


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
	var node := player(noise(0.5, true), Vector3.ONE)
	node.name = "Radio"
	node.pitch_scale = 0.0
	node.play()
	var outside := EarshotPlayer3D.new()
	outside.stream = node.stream
	outside.play()
	outside.free()
	await wait(0.5)
	await frames(30)
	report("after", {"playing": node.playing, "pitch": node.pitch_scale, "bodies": Earshot.get_statistics().bodies})
