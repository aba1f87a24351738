extends "res://fixtures/fixture.gd"


func run() -> void:
	var node := player(tone(500), Vector3.ONE)
	node.play()
	var not_a_number := NAN
	Earshot.voice_pool = 20
	@warning_ignore("narrowing_conversion")
	Earshot.voice_pool = not_a_number
	Earshot.set("menu_pool", INF)
	Earshot.set("probe_bounces", 2.5)
	node.max_polyphony = 3
	node.set("max_polyphony", NAN)
	Earshot.call("stop", -INF)
	ProjectSettings.set_setting("earshot/geometry/max_triangles", NAN)
	ProjectSettings.set_setting("earshot/quality/tick_hz", 10.25)
	ProjectSettings.set_setting("earshot/quality/taps", int(not_a_number))
	ProjectSettings.set_setting("earshot/quality/hrirs", INF)
	ProjectSettings.set_setting("earshot/air/humidity_percent", 1 << 60)
	ProjectSettings.set_setting("earshot/output/protection", [1 << 60])
	await frames(10)
	report("kept", [Earshot.voice_pool, Earshot.probe_bounces, node.max_polyphony, Earshot.tick_hz, Earshot.taps])
	report("playing", Earshot.get_statistics().voices)
