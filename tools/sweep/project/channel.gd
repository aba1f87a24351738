## An adopted player and its stock twin, each on a bus of its own. Reverb is per bus, so channels do not hear each other.
extends Node3D

## One period of the noise. A window of this length holds the same energy wherever it starts.
const WINDOW_SECONDS := 0.1
const LOW_HZ := 250
const HIGH_HZ := 2500
## Low enough that protection never acts.
const RMS := 0.004

var _captures: Array[AudioEffectCapture] = []
var _buses: Array[StringName] = []


## Pink noise in the mid band, of so many periods. With none, it loops.
static func noise(periods: int) -> AudioStreamWAV:
	var frames := window_frames()
	var random := RandomNumberGenerator.new()
	random.seed = 1
	var samples := PackedFloat32Array()
	samples.resize(frames)
	for cycles in range(roundi(LOW_HZ * WINDOW_SECONDS), roundi(HIGH_HZ * WINDOW_SECONDS)):
		var amplitude := RMS * sqrt(2 / (cycles * log(float(HIGH_HZ) / LOW_HZ)))
		var phase := random.randf() * TAU
		for frame in frames:
			samples[frame] += amplitude * sin(phase + TAU * cycles * frame / frames)
	var count := periods if periods else 10
	var data := PackedByteArray()
	# Godot reads the frame at `loop_end` too.
	data.resize(2 * (frames * count + 1))
	for frame in frames * count + 1:
		data.encode_s16(2 * frame, roundi(samples[frame % frames] * 32767))
	var stream := AudioStreamWAV.new()
	stream.format = AudioStreamWAV.FORMAT_16_BITS
	stream.mix_rate = roundi(AudioServer.get_mix_rate())
	stream.data = data
	if not periods:
		stream.loop_mode = AudioStreamWAV.LOOP_FORWARD
		stream.loop_end = frames * count
	return stream


static func window_frames() -> int:
	return roundi(WINDOW_SECONDS * AudioServer.get_mix_rate())


func _init() -> void:
	for side in 2:
		var bus := AudioServer.bus_count
		AudioServer.add_bus()
		AudioServer.set_bus_name(bus, "Meter %d" % bus)
		var capture := AudioEffectCapture.new()
		capture.buffer_length = 10
		AudioServer.add_bus_effect(bus, capture)
		_captures.append(capture)
		_buses.append(AudioServer.get_bus_name(bus))


func play(stream: AudioStream, properties: Dictionary) -> void:
	for side in 2:
		var player := AudioStreamPlayer3D.new()
		player.stream = stream
		player.bus = _buses[side]
		player.attenuation_filter_db = 0
		for property: String in properties:
			player.set(property, properties[property])
		if side == 1:
			player.set_meta(&"earshot_adopt", false)
		add_child(player)
		player.play()


func stop() -> void:
	for player in get_children():
		player.free()


func rewind() -> void:
	for capture in _captures:
		capture.clear_buffer()


func recorded_seconds() -> float:
	return mini(_captures[0].get_frames_available(), _captures[1].get_frames_available()) / AudioServer.get_mix_rate()


## The energy of both speakers in each window since `rewind`: the adopted player's, then the stock one's.
func energies(windows: int) -> Array[PackedFloat64Array]:
	var sides: Array[PackedFloat64Array] = []
	for capture in _captures:
		var sums := PackedFloat64Array()
		for window in windows:
			var sum := 0.0
			for frame in capture.get_buffer(window_frames()):
				sum += frame.length_squared()
			sums.append(sum)
		sides.append(sums)
	return sides
