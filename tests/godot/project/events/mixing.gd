extends "res://fixtures/fixture.gd"
## The budget, slow motion, volume, water and pause, as nodes meet them.

const AHEAD := Vector3(0, 0, -10)


func run() -> void:
	Earshot.adopt_players = true
	await budget()
	await volume_groups()
	await water_and_pause()


func budget() -> void:
	Earshot.diffraction = false
	Earshot.tune_kind("other", 1)
	var wall := box(StaticBody3D.new(), Vector3(0, 0, -2), Vector3(20, 20, 0.2))
	wall.set_meta(&"earshot_material", material(1.0, 60.0))
	for kind: String in ["earshot", "adopted"]:
		var near := player_of(kind, siren(6.0), AHEAD / 2)
		var far := player_of(kind, tone(300), -AHEAD)
		for node in [near, far] as Array[Node3D]:
			add_child(node)
			node.call("play")
		await hear(kind + "/far-and-clear", 0.9)
		report(kind + "/counts", [near.get("playing"), Earshot.get_statistics().sounding.other, Earshot.get_statistics().resting])
		near.position.z = 3
		await hear(kind + "/near-and-clear", 0.9)
		near.free()
		far.free()
		await wait(0.3)
	wall.free()
	Earshot.voice_ceilings = {}


func volume_groups() -> void:
	var node := player(tone(800), AHEAD)
	node.play()
	await hear("plain")
	Earshot.music_volume = 0.25
	await hear("music-volume")
	Earshot.sound_volume = 0.5
	await hear("sound-volume")
	Engine.time_scale = 0.1
	await hear("at-the-floor")
	node.ignores_volume = true
	await hear("ignores-volume")
	node.ignores_time_scale = true
	await hear("ignores-both")
	node.free()
	Earshot.underwater = true
	Earshot.play_music(tone(3000))
	get_tree().paused = true
	await hear("music", 1.3)
	Earshot.music_volume = 1.0
	await hear("music-full")
	Earshot.stop_music()
	await hear("music-stopped", 1.2)
	get_tree().paused = false
	Engine.time_scale = 1.0
	Earshot.underwater = false
	Earshot.sound_volume = 1.0


func water_and_pause() -> void:
	room(Vector3(20, 12, 16), material(0.06))
	var sweep := func(time: float) -> float: return 0.2 * sin(TAU * (2000 + 5000 * time) * time) * sin(PI * time / 0.2)
	var hiss := clip(0.2, sweep)
	Earshot.play(hiss, Vector3(2, 0, -3))
	await hear("tail", 0.4)
	Earshot.underwater = true
	await frames(2)
	await take("tail-under-water", 0.05)
	Earshot.underwater = false
	await hear("tail-before-pause", 0.05)
	get_tree().paused = true
	await hear("tail-paused", 0.15)
	await wait(3.0)
	get_tree().paused = false
	await hear("tail-resumed", 0.1)
	Earshot.cut_tails()
	await wait(0.3)
	var node := player(hiss, Vector3(2, 0, -3))
	node.process_mode = Node.PROCESS_MODE_ALWAYS
	node.play()
	await wait(0.4)
	get_tree().paused = true
	await hear("exempt-tail", 0.2)
