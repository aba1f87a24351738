extends "res://stage.gd"
## The fixture of the tests in real time. They wait for the mixer and not for the clock, so load does not change them.

var meter := AudioEffectCapture.new()


func _init() -> void:
	super()
	meter.buffer_length = 20.0
	AudioServer.add_bus_effect(0, meter)
	Earshot.adopt_players = true


func mixed_seconds() -> float:
	return (meter.get_pushed_frames() + meter.get_discarded_frames()) / AudioServer.get_mix_rate()


## Master is mixed only while something plays on it.
func keep_mixing() -> void:
	var silence := AudioStreamPlayer.new()
	silence.stream = clip(0.1, func(_time: float) -> float: return 0.0, true)
	silence.process_mode = Node.PROCESS_MODE_ALWAYS
	add_child(silence)
	silence.play()


func mix(seconds: float) -> void:
	var until := mixed_seconds() + seconds
	while mixed_seconds() < until:
		await frames(1)


## Holds the frame, as a slow game does.
func stall(seconds: float) -> void:
	var until := mixed_seconds() + seconds
	while mixed_seconds() < until:
		OS.delay_msec(5)


func steps(count: int) -> void:
	for i in count:
		await get_tree().physics_frame


## Of what has been mixed since the last call.
func peak_db() -> float:
	var peak := 1e-10
	for frame in meter.get_buffer(meter.get_frames_available()):
		peak = maxf(peak, absf(frame.x))
	return linear_to_db(peak)
