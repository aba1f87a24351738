extends Node
## Writes the Master bus to a file as pairs of floats. Movie Maker keeps only 21 bits, and writes a NaN as silence.

var _capture := AudioEffectCapture.new()
var _file: FileAccess


func _init(path: String) -> void:
	_file = FileAccess.open(path, FileAccess.WRITE)
	# A game's scene may pause the tree.
	process_mode = Node.PROCESS_MODE_ALWAYS


func _ready() -> void:
	_capture.buffer_length = 1.0
	AudioServer.add_bus_effect(0, _capture)


func _process(_delta: float) -> void:
	_file.store_buffer(_capture.get_buffer(_capture.get_frames_available()).to_byte_array())


func _exit_tree() -> void:
	_process(0)
	_file.close()
