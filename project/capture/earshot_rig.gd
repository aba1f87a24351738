extends "rig.gd"
## Earshot, through its public API.

const Json := preload("json.gd")


func set_material(node: Node3D, material: Dictionary) -> void:
	node.set_meta(&"earshot_material", _resource_of(material))


func add_voxels(parent: Node3D, piece: Dictionary) -> void:
	var grid := EarshotVoxels3D.new()
	grid.position = Json.vector(piece.min)
	grid.cell_size = Vector3.ONE * piece.cellMetres
	grid.table = [null] + piece.materials.map(_resource_of)
	grid.create(Vector3i(Json.vector(piece.counts)))
	parent.add_child(grid)


func edit_voxels(parent: Node, cells: PackedByteArray) -> void:
	var grid: EarshotVoxels3D = parent.get_child(0)
	grid.upload_box(Vector3i.ZERO, grid.get_size(), cells)


func _resource_of(material: Dictionary) -> EarshotMaterial:
	var resource := EarshotMaterial.new()
	resource.absorption = Json.vector(material.absorption)
	resource.scattering = Json.vector(material.scattering)
	resource.transmission_loss_db = Json.vector(material.transmissionLossDb)
	resource.thickness = material.thicknessMetres
	resource.absorption_octaves = PackedFloat32Array(material.get("absorptionOctaves", []))
	resource.scattering_octaves = PackedFloat32Array(material.get("scatteringOctaves", []))
	return resource


func add_authored_node(parent: Node3D, authored: Dictionary) -> void:
	var node: Node3D
	if authored.kind == "room":
		var room := EarshotRoom3D.new()
		room.size = Json.vector(authored.size)
		set_material(room, authored.material)
		node = room
	else:
		var portal := EarshotPortal3D.new()
		portal.width = authored.size[0]
		portal.height = authored.size[1]
		node = portal
	node.position = Json.vector(authored.centre)
	node.rotation_degrees.y = authored.turnDegrees
	parent.add_child(node)


func make_player(properties: Dictionary) -> Node3D:
	var player := EarshotPlayer3D.new()
	for property: String in properties:
		player.set(property, properties[property])
	return player
