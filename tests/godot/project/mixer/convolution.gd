extends "res://fixtures/fixture.gd"
## The project's bus layout has a bus Room, which convolves with res://reference.wav, and res://coded.* is a response too.

var source := AudioStreamPlayer.new()


func effect() -> EarshotConvolution:
	return AudioServer.get_bus_effect(1, 0)


func shot(label: String, seconds := 1.5) -> void:
	source.play()
	await take(label, seconds)


func from_bytes(file: String, options := {}) -> AudioStream:
	var bytes := FileAccess.get_file_as_bytes(file)
	match file.get_extension():
		"ogg":
			return AudioStreamOggVorbis.load_from_buffer(bytes)
		"mp3":
			return AudioStreamMP3.load_from_buffer(bytes)
	return AudioStreamWAV.load_from_buffer(bytes, options)


func save_and_load_layout() -> void:
	var file := OS.get_temp_dir().path_join("earshot-layout-%d.tres" % OS.get_process_id())
	ResourceSaver.save(AudioServer.generate_bus_layout(), file)
	AudioServer.set_bus_layout(ResourceLoader.load(file, "", ResourceLoader.CACHE_MODE_IGNORE))
	DirAccess.remove_absolute(file)


func edit_bus_during_tail() -> void:
	shot("edited")
	await wait(0.2)
	AudioServer.add_bus_effect(1, AudioEffectAmplify.new(), 0)
	await wait(0.1)
	AudioServer.swap_bus_effects(1, 0, 1)
	await wait(0.1)
	AudioServer.remove_bus_effect(1, 1)
	await wait(1.3)


func give_bad_responses() -> void:
	var endless := AudioStreamWAV.new()
	endless.resource_name = "Endless"
	endless.mix_rate = 8000
	endless.data = "a".repeat(88000).to_ascii_buffer()
	effect().response = endless
	effect().response = AudioStreamGenerator.new()
	effect().response_file = "res://missing.wav"
	effect().response_file = "res://coded.ogg"
	var is_taken := effect().set_response_samples(48000, [0.0, NAN])
	report("kept", [is_taken, effect().response == null, effect().response_file])
	await shot("refused")


func play_streams() -> void:
	var streams := {
		"pcm": from_bytes("res://coded.wav"),
		"qoa": from_bytes("res://coded.wav", {"compress/mode": 2, "edit/loop_mode": 2, "edit/loop_end": 500}),
		"ogg": from_bytes("res://coded.ogg"),
		"mp3": from_bytes("res://coded.mp3"),
	}
	effect().wet = 0.5
	await wait(0.2)
	for label: String in streams:
		effect().response = streams[label]
		await shot(label, 0.5)
	effect().response = streams.pcm
	save_and_load_layout()
	await shot("saved stream", 0.5)


func run() -> void:
	report("first rate", ProjectSettings.get_setting_with_override("audio/driver/mix_rate"))
	add_child(source)
	await frames(2)
	source.stream = noise(0.1)
	await shot("dry", 0.5)
	source.bus = "Room"
	await shot("file")
	await edit_bus_during_tail()
	await give_bad_responses()
	for mode: int in [0, 2]:
		effect().response = from_bytes("res://reference.wav", {"compress/mode": mode})
		await shot("compress mode %d" % mode)
	await play_streams()

	effect().set_response_samples(48000, [0.0, 2.0], [-1.0, 0.0])
	effect().dry = 0.5
	effect().wet = 0.25
	save_and_load_layout()
	await shot("saved samples", 0.5)

	var second := add_bus("Second")
	AudioServer.add_bus_effect(second, effect())
	AudioServer.set_bus_send(second, "Room")
	source.bus = "Second"
	await frames(2)
	await shot("twice", 0.5)

	source.bus = "Room"
	var copy: EarshotConvolution = effect().duplicate()
	var uid := ResourceUID.create_id()
	ResourceUID.add_id(uid, "res://imported.wav")
	copy.response_file = ResourceUID.id_to_text(uid)
	report("imported path", copy.response_file)
	report("imported seconds", copy.get_response_length())
	effect().clear_response()
	await shot("cleared", 0.5)
