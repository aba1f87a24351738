extends "res://fixtures/fixture.gd"
## Needs the library with tests/godot/unruly-simulation.ts in it, and runs in real time.

const CROWD := 40

var meter := AudioEffectCapture.new()


## The power of what Master plays next.
func listen() -> float:
	await wait(0.3)
	meter.clear_buffer()
	while meter.get_frames_available() < 8192:
		await frames(1)
	var energy := 0.0
	for frame in meter.get_buffer(8192):
		energy += frame.x * frame.x
	return linear_to_db(sqrt(energy / 8192) + 1e-10)


## More loops than one frame has time to solve. Together they have the power of one.
func start_crowd(stream: AudioStream) -> Node3D:
	var crowd := Node3D.new()
	add_child(crowd)
	for i in CROWD:
		var loop := player(stream, Vector3(0, 0, -10), crowd)
		loop.pitch_scale = 0.7 + 0.015 * i
		loop.volume_db = linear_to_db(sqrt(1.0 / CROWD))
		loop.play()
	await frames(2)
	while Earshot.get_statistics().waiting > 0:
		await frames(1)
	return crowd


func run() -> void:
	meter.buffer_length = 2.0
	AudioServer.add_bus_effect(0, meter)
	var source := player(tone(800), Vector3(0, 0, -10))
	source.play()
	await wait(0.3)
	var levels := [await listen()]
	Earshot.speed_of_sound = float(OS.get_cmdline_user_args()[1])
	await frames(10)
	levels.append(await listen())
	var second := player(tone(1300), Vector3(0, 0, -10))
	second.play()
	levels.append(await listen())
	second.stop()
	var crowd := await start_crowd(second.stream)
	levels.append(await listen())
	Earshot.speed_of_sound = 343.0
	crowd.queue_free()
	source.position.z = -20
	var stuck_at: int = Earshot.get_statistics().ticks
	while Earshot.get_statistics().ticks < stuck_at + 10:
		await frames(1)
	levels.append(await listen())
	report("levels", levels)
