extends "res://fixtures/fixture.gd"
## In real time, on the card of sound-card.c: the device changes its rate under tones that play on.

const TONES_HZ := {"earshot": 400.0, "adopted": 600.0, "convolved": 1000.0}


func change_device(rate_hz: int) -> void:
	OS.set_environment("CARD_RATE", str(rate_hz))
	# Godot opens the default device anew for a name that it does not know.
	AudioServer.output_device = "another"
	while AudioServer.get_mix_rate() != rate_hz:
		await frames(1)
	await frames(3)


## The next `seconds` of the mix.
func mixed(seconds: float) -> PackedVector2Array:
	var capture := AudioEffectCapture.new()
	capture.buffer_length = 4.0
	var wanted := int(seconds * AudioServer.get_mix_rate())
	AudioServer.add_bus_effect(0, capture)
	while capture.get_frames_available() < wanted:
		await frames(1)
	AudioServer.remove_bus_effect(0, 0)
	return capture.get_buffer(wanted)


func amplitude_at(hz: float, samples: PackedVector2Array) -> float:
	var sum := Vector2.ZERO
	var step := TAU * hz / AudioServer.get_mix_rate()
	for i in samples.size():
		sum += samples[i].x * Vector2.from_angle(step * i)
	return 2.0 * sum.length() / samples.size()


func add_player(kind: String, stream: AudioStream) -> Node3D:
	var node := player_of(kind, stream, Vector3(0, 0, -2))
	node.max_db = 0.0
	add_child(node)
	return node


func run() -> void:
	Earshot.adopt_players = true
	Earshot.output_mode = "omni"
	var effect := EarshotConvolution.new()
	var response := PackedFloat32Array()
	response.resize(960)
	response[480] = 0.5
	effect.set_response_samples(48000.0, response)
	effect.dry = 0.0
	effect.wet = 1.0
	AudioServer.add_bus_effect(add_bus("Hall"), effect)
	var flat := AudioStreamPlayer.new()
	flat.stream = tone(TONES_HZ.convolved)
	flat.bus = "Hall"
	add_child(flat)
	flat.play()
	var shots: Array[Node3D] = []
	var finished := [0]
	for kind: String in ["earshot", "adopted"]:
		add_player(kind, tone(TONES_HZ[kind])).play()
		shots.append(add_player(kind, noise(0.3)))
		shots[-1].finished.connect(func() -> void: finished[0] += 1)

	for rate_hz: int in [48000, 384000, 8000, 44100]:
		finished[0] = 0
		for shot in shots:
			shot.play()
		await frames(3)
		await change_device(rate_hz)
		await mixed(1.0)
		var samples := await mixed(0.1)
		var heard := {"finished": finished[0]}
		for kind: String in TONES_HZ:
			heard[kind] = amplitude_at(TONES_HZ[kind], samples)
		report(str(rate_hz), heard)
		# The stock distance filter is unstable where its cutoff lies above the Nyquist frequency.
		for shot in shots:
			shot.play()
		while finished[0] < heard.finished + 2:
			await frames(1)
	flat.stop()
	await mixed(0.1)
