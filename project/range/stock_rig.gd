extends "res://range/rig.gd"
## Godot's own player: the baseline.


func dress(_body: StaticBody3D, _material: Dictionary) -> void:
	pass


func shoot(parent: Node3D, at: Vector3, clip: AudioStream, unit_size: float) -> void:
	var player := AudioStreamPlayer3D.new()
	player.stream = clip
	player.unit_size = unit_size
	player.max_db = MAX_DB
	player.position = at
	player.finished.connect(player.queue_free)
	parent.add_child(player)
	player.play()
