extends "res://fixtures/fixture.gd"
## Counts the events that win a voice.

var played := {}
var count := 0


func tally(label: String) -> void:
	count = 0
	await frames(2)
	played[label] = count


func fill(event: String, sounds: int) -> void:
	for index in sounds:
		Earshot.emit(event, Vector3(1, 0, 0.01 * index))
	await frames(2)


func run() -> void:
	noise(3.0).save_to_wav("res://long.wav")
	var rows := [
		{"event": "hit", "kind": "hit"}, {"event": "shot", "kind": "gunshot"}, {"event": "cry", "kind": "voice"},
		{"event": "hint", "kind": "voice", "ignores_pause": true}, {"event": "hum", "loop": true},
	].map(func(row: Dictionary) -> Dictionary: return row.merged({"sound": "long", "max_db": -30}))
	var bank := {"version": 1, "sounds": {"long": {"recordings": ["long.wav"]}}, "rows": rows}
	FileAccess.open("res://contests.json", FileAccess.WRITE).store_string(JSON.stringify(bank))
	Earshot.load_bank("res://contests.json")
	Earshot.event_played.connect(func(_id: int, _event: StringName, _row: String, _at: Vector3) -> void: count += 1)
	room(Vector3(30, 6, 30), "concrete")

	for index in 3:
		var shape := BoxShape3D.new()
		for cause: Variant in [shape, shape.get_rid(), Vector2i(index, 0), index]:
			for again in 2:
				Earshot.emit("hit", Vector3(2 + again, 0, 0), {"cause": cause})
	await tally("three causes of each type")
	await fill("shot", 16)
	Earshot.emit("shot", Vector3.ZERO, {"own": true})
	await tally("the listener's own, among near enemies")
	await fill("cry", 8)
	for index in 8:
		Earshot.emit("cry", Vector3(9, 0, index))
	await tally("eight that lose to those that play")

	var gone := Node3D.new()
	add_child(gone)
	var id := Earshot.emit("hum", Vector3.ONE, {"follow": gone})
	gone.free()
	await hear("before-leaving", 0.1)
	report("loop-of-a-freed-node", Earshot.is_playing(id))

	get_tree().paused = true
	Earshot.emit("shot", Vector3(0.2, 0, 0))
	await tally("in a pause")
	var hint := Earshot.emit("hint", Vector3(9, 0, 0), {"volume_db": -200.0})
	await tally("exempt from a pause, with the ceiling held by paused ones")
	Earshot.stop(hint)
	await wait(0.3)
	Earshot.stop_all()
	Earshot.cut_tails()
	await wait(0.3)
	get_tree().paused = false
	await take("after-leaving", 0.5)
	report("played", played)
