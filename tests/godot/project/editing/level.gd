extends Node3D

@export var loose: Node3D
@export var strict: AudioStreamPlayer3D


func on_finished() -> void:
	queue_free()
