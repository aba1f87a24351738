extends "res://fixtures/fixture.gd"
## Events from banks of both forms. Each recording has a pitch of its own.

const AHEAD := Vector3(0, 0, -10)
const JSON_FILE := "res://sounds/bank.json"


func write_bank(file: String, kind := "gunshot") -> void:
	var bank := {
		"version": 1,
		"sounds": {"beep": {"recordings": [file], "pitch_nudge": 0, "volume_nudge_db": 0}},
		"rows": [{"event": "beep", "name": "any", "sound": "beep", "kind": kind, "data": {"mark": "hole"}}],
	}
	FileAccess.open(JSON_FILE, FileAccess.WRITE).store_string(JSON.stringify(bank))


func beep(hz: float) -> AudioStreamWAV:
	return clip(0.4, func(time: float) -> float: return 0.1 * sin(TAU * hz * time))


func sound_of(layers: Array) -> EarshotSound:
	var version := EarshotVersion.new()
	for values: Dictionary in layers:
		var layer := EarshotLayer.new()
		for key: String in values:
			layer.set(key, values[key])
		version.layers.append(layer)
	var sound := EarshotSound.new()
	sound.versions.append(version)
	sound.pitch_nudge = 0.0
	sound.volume_nudge_db = 0.0
	return sound


func row_of(event: String, sound: EarshotSound, values := {}) -> EarshotRow:
	var row := EarshotRow.new()
	row.event = event
	row.sound = sound
	for key: String in values:
		row.set(key, values[key])
	return row


func listen(label: String, event: String, at := AHEAD, circumstances := {}) -> void:
	Earshot.emit(event, at, circumstances)
	await hear(label, 0.15)
	await wait(0.3)


func run() -> void:
	await json_bank()
	await resource_bank()
	await places()


func json_bank() -> void:
	DirAccess.make_dir_absolute("res://sounds")
	for hz: int in [500, 700]:
		beep(hz).save_to_wav("res://sounds/%d.wav" % hz)
	write_bank("500.wav")
	Earshot.banks = PackedStringArray([JSON_FILE])
	await listen("json", "beep")
	report("lookup", [Earshot.lookup("beep"), Earshot.emit("bleep"), Earshot.emit("bleep")])
	write_bank("700.wav")
	await wait(0.6)
	await listen("json-reloaded", "beep")
	write_bank("900.wav")
	await wait(1.2)
	await listen("json-missing-file", "beep")
	beep(900).save_to_wav("res://sounds/900.wav")
	await wait(0.6)
	await listen("json-file-arrived", "beep")
	write_bank("500.wav", "gun")
	report("is-accepted", Earshot.load_bank(JSON_FILE))
	await listen("json-unknown-kind", "beep")
	var id := Earshot.emit("beep", AHEAD)
	Earshot.stop(id)
	await hear("stopped-at-once")


func resource_bank() -> void:
	var bank := EarshotBank.new()
	bank.rows.append(row_of("hit", sound_of([{"stream": beep(600)}])))
	bank.rows.append(row_of("hit", sound_of([{"stream": beep(800)}]), {"when": {"surface": "glass"}, "data": {"count": 2.0}}))
	ResourceSaver.save(bank, "res://saved.tres")
	Earshot.load_bank("res://saved.tres")
	await listen("saved", "hit")
	await listen("saved-specific", "hit", AHEAD, {"surface": &"glass"})
	report("data", var_to_str(Earshot.lookup("hit", AHEAD, {"surface": "glass"}).data.count))
	bank.rows[0].sound = sound_of([{"stream": beep(1000)}])
	ResourceSaver.save(bank, "res://saved.tres")
	await wait(0.6)
	await listen("saved-again", "hit")
	ResourceSaver.save(sound_of([{"stream": beep(1200)}]), "res://apart.tres")
	bank.rows[0].sound = load("res://apart.tres")
	ResourceSaver.save(bank, "res://saved.tres")
	await wait(0.6)
	ResourceSaver.save(sound_of([{"stream": beep(1300)}]), "res://apart.tres")
	await wait(0.6)
	await listen("sound-saved-apart", "hit")
	Earshot.unload_bank("res://saved.tres")

	bank = EarshotBank.new()
	Earshot.load_bank(bank)
	var sound := sound_of([{"stream": beep(1100)}])
	bank.rows.append(row_of("clang", sound))
	await wait(0.6)
	await listen("edited-in-place", "clang")
	sound.versions[0].layers[0].stream = null
	sound.versions[0].layers[0].sound = sound
	await wait(0.6)
	await listen("cycle", "clang")
	sound.versions.clear()
	Earshot.unload_bank(bank)


func places() -> void:
	var bank := EarshotBank.new()
	var outdoors := {"stream": beep(500), "silent_at_openness": 0.0, "full_at_openness": 1.0}
	bank.rows = [
		row_of("hum", sound_of([{"stream": beep(500)}]), {"loop": true}),
		row_of("wind", sound_of([outdoors]), {"loop": true, "excites_room": false}),
		row_of("shot", sound_of([{"stream": noise(0.02)}])),
		row_of("thought", sound_of([{"stream": noise(0.02)}]), {"excites_room": false}),
	]
	Earshot.load_bank(bank)
	var car := Node3D.new()
	add_child(car)
	var id := Earshot.emit("hum", AHEAD, {"follow": car})
	await hear("following", 0.3)
	await take("looping", 1.2)
	car.position = AHEAD
	await hear("followed", 0.5)
	var wall := box(StaticBody3D.new(), AHEAD, Vector3(500, 500, 0.2))
	wall.set_meta(&"earshot_material", material(1.0, 20.0))
	await hear("behind-a-wall", 0.5)
	wall.free()
	car.free()
	await hear("node-freed")
	report("is-playing", Earshot.is_playing(id))

	var roof := box(StaticBody3D.new(), Vector3(0, 1, 100), Vector3(400, 0.1, 200))
	id = Earshot.emit("wind", Vector3.ZERO, {"own": true})
	for metres: int in [50, 0, -150]:
		camera.position.z = metres
		await hear("openness-%d" % metres, 1.5)
		report("open-%d" % metres, Earshot.get_openness(camera.position))
	Earshot.stop(id)
	roof.free()

	camera.position.z = 0
	Earshot.output_mode = "speakers"
	room(Vector3(7, 3, 5), "plaster")
	await wait(0.3)
	for event: String in ["thought", "shot"]:
		Earshot.emit(event, Vector3(3, 0, 0), {"own": true})
		await take("own-" + event, 1.5)
