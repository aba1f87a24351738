extends Node3D
## A game that builds a part of its level in code, makes a noise, and colours its Master bus.


func _ready() -> void:
	var heap := EarshotVoxels3D.new()
	heap.position = Vector3(4, -3.5, -6)
	heap.cell_size = Vector3.ONE
	heap.table = ["upholstery"]
	heap.create(Vector3i(4, 3, 5))
	heap.fill_box(Vector3i.ZERO, Vector3i(4, 2, 5), 1)
	heap.fill_box(Vector3i(2, 2, 0), Vector3i(2, 1, 5), 1)
	add_child(heap)

	var hum := AudioStreamWAV.new()
	hum.data = PackedByteArray([40, 40, 216, 216])
	hum.loop_mode = AudioStreamWAV.LOOP_FORWARD
	hum.loop_end = 4
	for player: Node in [AudioStreamPlayer.new(), AudioStreamPlayer3D.new()]:
		player.stream = hum
		player.autoplay = true
		add_child(player)
	AudioServer.add_bus_effect(0, AudioEffectReverb.new())


func _process(_delta: float) -> void:
	$Camera.make_current()
