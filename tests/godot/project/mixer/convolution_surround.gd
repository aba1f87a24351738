extends "res://fixtures/fixture.gd"
## Movie Maker changes from a stereo device to a 7.1 one just after this has begun.


func peaks_db() -> Array:
	await wait(0.4)
	return range(4).map(func(pair: int) -> float: return AudioServer.get_bus_peak_volume_left_db(0, pair))


func run() -> void:
	var effect := EarshotConvolution.new()
	var echo := PackedFloat32Array()
	echo.resize(2000)
	echo[1999] = 0.5
	effect.set_response_samples(48000, echo)
	effect.dry = 0
	effect.wet = 1
	AudioServer.add_bus_effect(0, effect)
	var source := AudioStreamPlayer.new()
	source.stream = tone(100)
	add_child(source)
	await frames(2)
	for target: int in [AudioStreamPlayer.MIX_TARGET_SURROUND, AudioStreamPlayer.MIX_TARGET_CENTER]:
		source.mix_target = target as AudioStreamPlayer.MixTarget
		source.play()
		report("wet %d" % target, await peaks_db())
		AudioServer.set_bus_effect_enabled(0, 0, false)
		report("dry %d" % target, await peaks_db())
		AudioServer.set_bus_effect_enabled(0, 0, true)
	source.stop()
	await wait(0.2)
