extends "res://fixtures/fixture.gd"
## Does the same to each kind of player, in the open. A take's name is the kind and then the step.

const AHEAD := Vector3(0, 0, -10)

var kind: String
var node: Node3D
var finishes := 0
var rising := siren(3.0)
var steady := tone(800)


func step(label: String) -> void:
	await hear("%s/%s" % [kind, label], 0.2)


func note(label: String, value: Variant) -> void:
	report("%s/says/%s" % [kind, label], value)


func renew(stream: AudioStream) -> void:
	if node:
		node.free()
	node = player_of(kind, stream, AHEAD)
	finishes = 0
	node.connect("finished", func() -> void: finishes += 1)
	add_child(node)


func play(stream: AudioStream) -> void:
	renew(stream)
	node.call("play")


func run() -> void:
	Earshot.adopt_players = true
	Earshot.travel_time = false
	rising.save_to_wav("res://rising.wav")
	for each: String in ["stock", "earshot", "adopted"]:
		kind = each
		await transport()
		await levels()
		await pausing()
		await files()
		await containers()
		await generator()
		await animation()


func transport() -> void:
	play(rising)
	await step("play")
	node.call("seek", 2.0)
	await step("seek")
	note("position", snappedf(node.call("get_playback_position"), 0.3))
	node.set("stream_paused", true)
	await step("stream_paused")
	node.set("stream_paused", false)
	await step("resumed")
	await wait(0.5)
	note("finished", [finishes, node.get("playing")])
	node.call("play", 1.0)
	await step("from_position")
	node.set("stream", steady)
	await step("stream-replaced")
	node.set("playing", true)
	await step("playing")
	for pitch: float in [0.05, 0.5, 4.0]:
		node.set("pitch_scale", pitch)
		await wait(0.2)
		await take("%s/pitch-%s" % [kind, pitch], 0.2)
	node.call("stop")
	await step("stop")
	note("stopped", [finishes, node.get("playing")])

	renew(steady)
	remove_child(node)
	node.set("autoplay", true)
	add_child(node)
	await step("autoplay")
	node.set("autoplay", false)
	remove_child(node)
	await step("out-of-tree")
	add_child(node)
	await step("back-in-tree")

	renew(rising)
	node.set("max_polyphony", 2)
	for start: int in 3:
		node.call("play", 0.9 * start)
		await step("polyphony-%d" % start)

	play(siren(0.1))
	node.connect("finished", Callable(node, "play"))
	await wait(1.0)
	note("replays", finishes >= 4)


func levels() -> void:
	play(steady)
	node.set("volume_db", -9.0)
	await step("volume_db")
	node.set("volume_linear", 0.7)
	await step("volume_linear")
	node.position = 1.5 * AHEAD
	await step("moved")
	for model: int in [1, 3, 0]:
		node.set("attenuation_model", model)
		await step("model-%d" % model)
	node.set("max_distance", 30.0)
	await step("max_distance")
	node.set("max_distance", 12.0)
	await step("beyond-max_distance")
	node.set("max_distance", 0.0)
	node.set("unit_size", 100.0)
	node.set("max_db", -6.0)
	await step("max_db")
	note("values", ["%.4f" % node.get("volume_linear"), node.get("max_db"), node.get("panning_strength"), node.get("bus")])


func pausing() -> void:
	play(rising)
	await wait(0.2)
	get_tree().paused = true
	await step("tree-paused")
	get_tree().paused = false
	await step("tree-resumed")
	renew(rising)
	get_tree().paused = true
	node.call("play")
	await step("played-while-paused")
	get_tree().paused = false
	await step("heard-after-the-pause")
	node.process_mode = Node.PROCESS_MODE_ALWAYS
	get_tree().paused = true
	await step("always")
	node.call("play")
	await step("always-played-while-paused")
	node.process_mode = Node.PROCESS_MODE_WHEN_PAUSED
	await step("when-paused")
	get_tree().paused = false
	await step("when-not-paused")
	node.process_mode = Node.PROCESS_MODE_INHERIT
	await step("inheriting")
	node.process_mode = Node.PROCESS_MODE_DISABLED
	await step("disabled")


func files() -> void:
	var streams := {
		"8-bit": AudioStreamWAV.load_from_file("res://rising.wav", {"force/8_bit": true, "compress/mode": 0}),
		"ima-adpcm": AudioStreamWAV.load_from_file("res://rising.wav", {"compress/mode": 1}),
		"qoa": AudioStreamWAV.load_from_file("res://rising.wav", {"compress/mode": 2}),
		"ogg": AudioStreamOggVorbis.load_from_file("res://coded.ogg"),
		"mp3": AudioStreamMP3.load_from_file("res://coded.mp3"),
	}
	renew(null)
	for label: String in streams:
		node.set("stream", streams[label])
		node.call("play")
		await step(label)
	for label: String in ["ogg", "mp3"]:
		streams[label].set("loop", true)
		node.set("stream", streams[label])
		node.call("play", 0.9)
		await step(label + "-looped")
	for mode: AudioStreamWAV.LoopMode in [
		AudioStreamWAV.LOOP_FORWARD, AudioStreamWAV.LOOP_PINGPONG, AudioStreamWAV.LOOP_BACKWARD
	]:
		var looped := siren(0.5)
		looped.loop_mode = mode
		looped.loop_end = 23999
		play(looped)
		await wait(0.35)
		await step("loop-%d" % mode)


func containers() -> void:
	var randomizer := AudioStreamRandomizer.new()
	randomizer.playback_mode = AudioStreamRandomizer.PLAYBACK_SEQUENTIAL
	randomizer.add_stream(0, rising)
	randomizer.add_stream(1, steady)
	renew(randomizer)
	for turn: int in 2:
		node.call("play")
		await step("randomizer-%d" % turn)

	play(AudioStreamPolyphonic.new())
	var voices: AudioStreamPlaybackPolyphonic = node.call("get_stream_playback")
	var voice := voices.play_stream(steady)
	await step("polyphonic")
	voices.stop_stream(voice)
	await step("polyphonic-idle")
	voices.play_stream(rising, 1.0, -6.0)
	await step("polyphonic-again")

	var playlist := AudioStreamPlaylist.new()
	playlist.stream_count = 2
	playlist.fade_time = 0.0
	playlist.set_list_stream(0, siren(0.4))
	playlist.set_list_stream(1, tone(1200))
	play(playlist)
	await step("playlist-first")
	await step("playlist-second")

	var interactive := AudioStreamInteractive.new()
	interactive.clip_count = 2
	interactive.set_clip_stream(0, steady)
	interactive.set_clip_stream(1, tone(1200))
	interactive.set_clip_name(1, &"Alarm")
	interactive.add_transition(
		0, 1, AudioStreamInteractive.TRANSITION_FROM_TIME_IMMEDIATE, AudioStreamInteractive.TRANSITION_TO_TIME_START,
		AudioStreamInteractive.FADE_CROSS, 0.05
	)
	play(interactive)
	await step("interactive")
	var clips: AudioStreamPlaybackInteractive = node.call("get_stream_playback")
	clips.switch_to_clip_by_name(&"Alarm")
	await step("interactive-switched")


func generator() -> void:
	var stream := AudioStreamGenerator.new()
	stream.mix_rate = 16000.0
	play(stream)
	var playback: AudioStreamGeneratorPlayback = node.call("get_stream_playback")
	await step("generator-starved")
	for i in 7000:
		playback.push_frame(Vector2.ONE * 0.1 * sin(TAU * 500.0 * i / stream.mix_rate))
	await step("generator")


func animation() -> void:
	renew(null)
	var score := Animation.new()
	score.length = 1.5
	var sound := score.add_track(Animation.TYPE_AUDIO)
	score.track_set_path(sound, get_path_to(node))
	score.audio_track_insert_key(sound, 0.05, rising)
	var volume := score.add_track(Animation.TYPE_VALUE)
	score.track_set_path(volume, "%s:volume_db" % get_path_to(node))
	score.value_track_set_update_mode(volume, Animation.UPDATE_DISCRETE)
	score.track_insert_key(volume, 0.0, 0.0)
	score.track_insert_key(volume, 0.4, -10.0)
	var library := AnimationLibrary.new()
	library.add_animation(&"score", score)
	var animator := AnimationPlayer.new()
	animator.add_animation_library(&"", library)
	add_child(animator)
	animator.play(&"score")
	await step("audio-track")
	await step("value-track")
	animator.stop()
	await step("animation-stopped")
	animator.free()
