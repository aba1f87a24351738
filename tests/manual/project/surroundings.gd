# What a fragment of GDScript may take for granted.
extends Node3D


class Guard extends Node3D:
	func look_towards(direction: Vector3) -> void:
		look_at(global_position + direction)


var stream: AudioStream = load("res://shot.wav")
var muzzle := Marker3D.new()
var guard := Guard.new()
var noise_position := Vector3(3, 0, -4)
var hit_position := Vector3(2, 2, 2)
var cells: PackedByteArray:
	get:
		var rock := PackedByteArray()
		rock.resize(256 * 64 * 256)
		rock.fill(1)
		return rock


func _enter_tree() -> void:
	var stage := EarshotPlayer3D.new()
	stage.name = "Stage"
	stage.stream = stream
	stage.position = noise_position
	var flat := AudioStreamPlayer.new()
	flat.name = "Flat"
	for child: Node in [muzzle, guard, stage, flat]:
		add_child(child)
