extends "res://fixtures/fixture.gd"
## Which players hold a voice, and how the others come back. In the open, with the listener at the origin.

const AHEAD := Vector3(0, 0, -10)

var kind: String
var steady := tone(800)
var group := Node3D.new()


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
	await wait(0.2)


func note_holdings(label: String) -> void:
	report("%s/%s/holds" % [kind, label], {"voices": Earshot.get_statistics().voices, "buses": AudioServer.bus_count})


func run() -> void:
	add_child(group)
	Earshot.adopt_players = true
	Earshot.travel_time = false
	for each: String in ["stock", "earshot", "adopted"]:
		kind = each
		await keeping_time()
		await attacks()
		if kind != "stock":
			await behind_a_crowd()
			await holding_nothing()
			await wrapped_loops()


func keeping_time() -> void:
	var looped := siren(1.0)
	looped.loop_mode = AudioStreamWAV.LOOP_FORWARD
	looped.loop_begin = 9600
	looped.loop_end = 47999
	var list := AudioStreamPlaylist.new()
	list.stream_count = 1
	list.set_list_stream(0, siren(3.0))
	var streams := {"one-shot": siren(3.0), "loop": looped, "playlist": list, "tone": steady}
	for label: String in streams:
		var node := add(streams[label], AHEAD, {"max_distance": 40.0, "pitch_scale": 1.0 if label == "playlist" else 1.25})
		await wait(0.2)
		node.set("max_distance", 5.0)
		await wait(0.8)
		report("%s/%s/position" % [kind, label], node.call("get_playback_position"))
		node.set("max_distance", 40.0)
		await take("%s/%s/returning" % [kind, label], 0.25)
		await take("%s/%s/back" % [kind, label], 0.1)
		await clear()
	var far := add(siren(0.5), 10 * AHEAD, {"max_distance": 40.0})
	var first := Engine.get_process_frames()
	await Signal(far, "finished")
	report(kind + "/frames-to-finish", Engine.get_process_frames() - first)
	await frames(1)
	await clear()


func attacks() -> void:
	var burst := noise(0.005)
	var playbacks := []
	for index in 12:
		playbacks.append(add(AudioStreamPolyphonic.new(), AHEAD * (1 + index % 2)).call("get_stream_playback"))
	await wait(0.3)
	for turn: Array in [["first", 0, 0.0], ["another", 5, 0.0], ["idle-again", 0, 1.3]]:
		await wait(turn[2])
		playbacks[turn[1]].play_stream(burst)
		await take("%s/attack/%s" % [kind, turn[0]], 0.3)
	await wait(1.3)
	for playback: AudioStreamPlaybackPolyphonic in playbacks:
		playback.play_stream(burst)
	await take(kind + "/attack/together", 0.3)
	await clear()
	var generator := AudioStreamGenerator.new()
	generator.mix_rate = AudioServer.get_mix_rate()
	var pushed: AudioStreamGeneratorPlayback = add(generator).call("get_stream_playback")
	await wait(1.5)
	note_holdings("starved")
	for frame in 240:
		pushed.push_frame(Vector2.ONE * 0.1 * sin(TAU * frame / 60))
	await take(kind + "/attack/generator", 0.3)
	await clear()


func holding_nothing() -> void:
	for how: String in ["out-of-range", "paused", "disabled", "idle"]:
		var crowd := []
		for index in 70:
			crowd.append(add(AudioStreamPolyphonic.new() if how == "idle" else steady, AHEAD / 5, {"volume_db": -60.0}))
		await wait(0.2)
		for node: Node3D in crowd:
			match how:
				"out-of-range":
					node.set("max_distance", 1.0)
				"paused":
					node.set("stream_paused", true)
				"disabled":
					node.process_mode = Node.PROCESS_MODE_DISABLED
		await wait(4.0)
		note_holdings(how)
		crowd[0].set("volume_db", 0.0)
		crowd[0].set("max_distance", 0.0)
		crowd[0].set("stream_paused", false)
		crowd[0].process_mode = Node.PROCESS_MODE_INHERIT
		if how == "idle":
			crowd[0].call("get_stream_playback").play_stream(steady)
		await hear("%s/%s/back" % [kind, how], 0.2)
		await clear()


## More loops than contend at once are nearer, and all behind a wall.
func behind_a_crowd() -> void:
	Earshot.tune_kind("other", 2)
	var walls := room(Vector3.ONE * 2, material(0.9))
	walls.position = -AHEAD / 2
	await wait(0.2)
	for index in 60:
		add(tone(300) if index == 0 else group.get_child(0).get("stream"), walls.position)
	add(steady)
	await hear(kind + "/behind-a-crowd", 0.5)
	walls.free()
	await clear()
	Earshot.voice_ceilings = {}


func wrapped_loops() -> void:
	var randomizer := AudioStreamRandomizer.new()
	randomizer.add_stream(0, steady)
	var synchronized := AudioStreamSynchronized.new()
	synchronized.stream_count = 1
	synchronized.set_sync_stream(0, steady)
	var playlist := AudioStreamPlaylist.new()
	playlist.stream_count = 1
	playlist.fade_time = 0.0
	playlist.set_list_stream(0, steady)
	var interactive := AudioStreamInteractive.new()
	interactive.clip_count = 1
	interactive.set_clip_stream(0, steady)
	var nested := AudioStreamRandomizer.new()
	nested.add_stream(0, synchronized)
	var streams := {
		"randomizer": randomizer, "synchronized": synchronized, "playlist": playlist, "interactive": interactive,
		"nested": nested, "looped-later": AudioStreamOggVorbis.load_from_file("res://steady.ogg"),
	}
	if kind == "adopted":
		streams["parameter"] = AudioStreamOggVorbis.load_from_file("res://steady.ogg")
	Earshot.tune_kind("other", 1)
	for label: String in streams:
		add(streams[label], AHEAD, {"parameters/looping": true} if label == "parameter" else {})
		await wait(0.1)
		var rival := add(tone(300), AHEAD / 10)
		await wait(0.2)
		if label == "looped-later":
			streams[label].loop = true
		await hear("%s/wrapped/%s/beaten" % [kind, label], 1.1)
		rival.free()
		await hear("%s/wrapped/%s/back" % [kind, label], 0.3)
		await clear()
	Earshot.voice_ceilings = {}
