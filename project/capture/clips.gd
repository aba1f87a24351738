extends RefCounted
## The test signals: a click, tones and white noise.

const CLICK_FRAMES := 1024
const FULL_SCALE := 32768.0

var click: AudioStreamWAV

var _tone_shape: Dictionary
var _tones: Dictionary[Vector2, AudioStreamWAV] = {}


func _init(click_shape: Dictionary, tone_shape: Dictionary) -> void:
	var samples := PackedByteArray()
	samples.resize(2 * CLICK_FRAMES)
	samples.encode_s16(2 * int(click_shape.frame), roundi(FULL_SCALE * click_shape.amplitude))
	click = _stream(samples)
	_tone_shape = tone_shape


func tone(hz: float, seconds: float) -> AudioStreamWAV:
	var key := Vector2(hz, seconds)
	if _tones.has(key):
		return _tones[key]
	var rate_hz := AudioServer.get_mix_rate()
	var peak: float = FULL_SCALE * _tone_shape.amplitude
	var fade_seconds: float = _tone_shape.fadeSeconds
	var frames := roundi(seconds * rate_hz)
	var samples := PackedByteArray()
	samples.resize(2 * frames)
	for frame: int in frames:
		var time := frame / rate_hz
		var fade := smoothstep(0.0, fade_seconds, minf(time, seconds - time))
		samples.encode_s16(2 * frame, roundi(peak * fade * sin(TAU * hz * time)))
	_tones[key] = _stream(samples)
	return _tones[key]


static func noise(amplitude: float, seconds: float) -> AudioStreamWAV:
	var random := RandomNumberGenerator.new()
	random.seed = 1
	var frames := roundi(seconds * AudioServer.get_mix_rate())
	var samples := PackedByteArray()
	samples.resize(2 * (frames + 1))
	for frame: int in frames + 1:
		samples.encode_s16(2 * frame, roundi(FULL_SCALE * random.randf_range(-amplitude, amplitude)))
	var stream := _stream(samples)
	stream.loop_mode = AudioStreamWAV.LOOP_FORWARD
	stream.loop_end = frames
	return stream


static func _stream(samples: PackedByteArray) -> AudioStreamWAV:
	var stream := AudioStreamWAV.new()
	stream.format = AudioStreamWAV.FORMAT_16_BITS
	stream.mix_rate = int(AudioServer.get_mix_rate())
	stream.data = samples
	return stream
