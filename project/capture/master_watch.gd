extends Node
## Counts the frames on the Master bus that are not finite. Movie Maker would write them as silence.

var _capture := AudioEffectCapture.new()
var _frames := 0
var _non_finite_frames := 0


func _ready() -> void:
	_capture.buffer_length = 1.0
	AudioServer.add_bus_effect(0, _capture)


func _process(_delta: float) -> void:
	for frame: Vector2 in _capture.get_buffer(_capture.get_frames_available()):
		_frames += 1
		if not frame.is_finite():
			_non_finite_frames += 1


func _exit_tree() -> void:
	print("Non-finite frames: %d of %d" % [_non_finite_frames, _frames])
