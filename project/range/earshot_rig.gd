extends "res://range/rig.gd"
## Earshot, through its public API.

const Json := preload("res://range/json.gd")


func dress(body: StaticBody3D, material: Dictionary) -> void:
	var resource := EarshotMaterial.new()
	resource.absorption = Json.vector(material.absorption)
	resource.scattering = Json.vector(material.scattering)
	resource.transmission_loss_db = Json.vector(material.transmissionLossDb)
	resource.thickness = material.thicknessMetres
	body.set_meta(&"earshot_material", resource)


func shoot(parent: Node3D, at: Vector3, clip: AudioStream, unit_size: float) -> void:
	var player := EarshotPlayer3D.new()
	player.stream = clip
	player.unit_size = unit_size
	player.max_db = MAX_DB
	player.position = at
	player.finished.connect(player.queue_free)
	parent.add_child(player)
	player.play()
