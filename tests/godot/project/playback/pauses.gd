extends "res://fixtures/fixture.gd"
## What paused and idle players hold, and what is lost as they go on. The listener is at the origin.

const AHEAD := Vector3(0, 0, -10)
const SHORT := 0.1
const LONG := 4.0

var kind: String
var group := Node3D.new()
var steady := tone(800)


func add(stream: AudioStream, at := AHEAD, properties := {}) -> Node3D:
	var node := player_of(kind, stream, at)
	node.set("attenuation_filter_db", 0.0)
	for key: String in properties:
		node.set(key, properties[key])
	group.add_child(node)
	node.call("play")
	return node


func clear() -> void:
	for node in group.get_children():
		node.free()
	await wait(0.3)


func note_holdings(label: String) -> void:
	report(label + "/holds", {"voices": Earshot.get_statistics().voices, "buses": AudioServer.bus_count})


func pause(how: String, is_paused: bool) -> void:
	match how:
		"tree":
			get_tree().paused = is_paused
		"stream":
			for node in group.get_children():
				node.set("stream_paused", is_paused)
		"disabled":
			group.process_mode = PROCESS_MODE_DISABLED if is_paused else PROCESS_MODE_INHERIT


func run() -> void:
	add_child(group)
	Earshot.adopt_players = true
	for each: String in ["earshot", "adopted"]:
		kind = each
		for how: String in ["tree", "stream", "disabled"]:
			await resuming(how)
		await in_flight()
	await flat_players()


## The one that is heard is the last of a crowd.
func resuming(how: String) -> void:
	var silence := clip(0.1, func(_time: float) -> float: return 0.0, true)
	for index in 40:
		add(silence, AHEAD / 2)
	add(steady)
	await wait(0.3)
	for seconds: float in [SHORT, LONG]:
		var label := "%s/%s/%s" % [kind, how, "short" if seconds == SHORT else "long"]
		pause(how, true)
		await wait(seconds)
		note_holdings(label)
		pause(how, false)
		await take(label, 0.3)
	await clear()


## Half a second of a loop is on its way when the tree is paused.
func in_flight() -> void:
	add(steady, 17 * AHEAD, {"unit_size": 170.0})
	await hear(kind + "/far/before", 0.8)
	get_tree().paused = true
	await wait(1.0)
	get_tree().paused = false
	await hear(kind + "/far/in-flight", 0.15)
	await hear(kind + "/far/after", 0.4)
	await clear()


func flat_players() -> void:
	room(Vector3(9, 4, 7), "plaster")
	var burst := noise(0.005)
	for index in 30:
		var node := AudioStreamPlayer.new()
		node.stream = AudioStreamPolyphonic.new() if index == 0 else burst
		node.set_meta(&"earshot_excite_room", true)
		group.add_child(node)
	var fed: AudioStreamPlayer = group.get_child(0)
	fed.play()
	await wait(LONG)
	note_holdings("flat")
	for how: String in ["played", "fed"]:
		for turn: String in ["idle", "awake"]:
			if how == "played":
				group.get_child(1).play()
			else:
				fed.get_stream_playback().play_stream(burst)
			await take("flat/%s/%s" % [how, turn], 0.7)
			Earshot.cut_tails()
			await wait(0.2)
		await wait(1.5)
	note_holdings("flat/again")
	group.get_child(2).stream = steady
	group.get_child(2).play()
	await wait(0.3)
	get_tree().paused = true
	await wait(1.5)
	note_holdings("flat/paused")
	get_tree().paused = false
	await clear()
