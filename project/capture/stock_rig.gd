extends "rig.gd"
## Godot's own player: the baseline. It knows no acoustics.


func set_material(_node: Node3D, _material: Dictionary) -> void:
	pass


func add_authored_node(_parent: Node3D, _authored: Dictionary) -> void:
	pass


func make_player(_properties: Dictionary) -> Node3D:
	return AudioStreamPlayer3D.new()
