extends "res://fixtures/fixture.gd"
## The microseconds a block that Godot's mixer takes with each effect, in turns. Linux only.

var counter := AudioEffectCapture.new()


func convolution(seconds: float) -> EarshotConvolution:
	var channels: Array[PackedFloat32Array] = [PackedFloat32Array(), PackedFloat32Array()]
	for i in int(seconds * AudioServer.get_mix_rate()):
		for channel in channels:
			channel.append(randf_range(-0.001, 0.001))
	var effect := EarshotConvolution.new()
	effect.set_response_samples(AudioServer.get_mix_rate(), channels[0], channels[1])
	return effect


## Of all threads but this one. Only the mixer has work.
func processor_microseconds() -> float:
	var total := 0.0
	for thread in DirAccess.get_directories_at("/proc/self/task"):
		if int(thread) != OS.get_process_id():
			var file := FileAccess.open("/proc/self/task/%s/schedstat" % thread, FileAccess.READ)
			total += float(file.get_line().get_slice(" ", 0)) / 1000.0
	return total


## The processor's time and the blocks so far, read between two mixes.
func reading() -> Array[float]:
	AudioServer.lock()
	var blocks := (counter.get_pushed_frames() + counter.get_discarded_frames()) / 512.0
	var now: Array[float] = [processor_microseconds(), blocks]
	AudioServer.unlock()
	return now


func run() -> void:
	var effects := {"none": null, "reverb": AudioEffectReverb.new(), "1 s": convolution(1), "10 s": convolution(10)}
	var source := AudioStreamPlayer.new()
	source.stream = noise(0.5, true)
	add_child(source)
	source.play()
	AudioServer.add_bus_effect(0, counter)
	var rounds: Array[Dictionary] = [{}, {}, {}, {}, {}]
	# The long one comes last and is never off, since it does less until it has heard 10 s.
	for names: Array in [["none", "reverb", "1 s"], ["10 s"]]:
		for costs in rounds:
			for label: String in names:
				if label != "10 s" or AudioServer.get_bus_effect_count(0) == 1:
					if effects[label]:
						AudioServer.add_bus_effect(0, effects[label])
					await wait({"1 s": 1.3, "10 s": 12.0}.get(label, 0.1))
				var before := reading()
				await wait(1.0)
				var after := reading()
				costs[label] = (after[0] - before[0]) / (after[1] - before[1])
				if label in ["reverb", "1 s"]:
					AudioServer.remove_bus_effect(0, 1)
	source.stop()
	await wait(0.3)
	report("rounds", rounds)
