extends Node3D
## A game that names nothing of Earshot's.


func run() -> void:
	add_child(Camera3D.new())
	var wall := CSGBox3D.new()
	wall.use_collision = true
	wall.size = Vector3(8, 8, 1)
	wall.position.z = -2
	add_child(wall)
	var node := AudioStreamPlayer3D.new()
	node.stream = AudioStreamWAV.new()
	node.stream.data = PackedByteArray(range(4000).map(func(i: int) -> int: return i % 50))
	node.position.z = -10
	add_child(node)
	node.play()
	await get_tree().create_timer(0.5).timeout
