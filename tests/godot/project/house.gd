extends "res://stage.gd"
## A furnished room with a window, and a door to a hall in which a radio plays. Sizes are in metres times `units`.

var units := 1.0
var door: PhysicsBody3D
var radio: EarshotPlayer3D
var kettle: AudioStreamPlayer3D


func slab(made: String, low: Vector3, high: Vector3, body: PhysicsBody3D = null) -> PhysicsBody3D:
	body = box(body if body else StaticBody3D.new(), units * (low + high) / 2.0, units * (high - low))
	body.set_meta(&"earshot_material", made)
	var mesh := BoxMesh.new()
	mesh.size = units * (high - low)
	var look := MeshInstance3D.new()
	look.mesh = mesh
	body.add_child(look)
	return body


func build() -> void:
	Earshot.units_per_metre = units
	Earshot.adopt_players = true
	slab("concrete", Vector3(-3.2, -0.2, -6.2), Vector3(3.2, 0, 3.2))
	slab("plaster", Vector3(-3.2, 2.8, -6.2), Vector3(3.2, 3, 3.2))
	slab("brick", Vector3(-3.2, 0, -6.2), Vector3(3.2, 2.8, -6))
	slab("brick", Vector3(-3.2, 0, 3), Vector3(3.2, 2.8, 3.2))
	slab("brick", Vector3(-3.2, 0, -6), Vector3(-3, 2.8, 3))
	slab("brick", Vector3(3, 0, -6), Vector3(3.2, 2.8, -1.8))
	slab("brick", Vector3(3, 0, 0), Vector3(3.2, 2.8, 3))
	slab("brick", Vector3(3, 0, -1.8), Vector3(3.2, 1, 0))
	slab("brick", Vector3(3, 2.2, -1.8), Vector3(3.2, 2.8, 0))
	slab("glass", Vector3(3.1, 1, -1.8), Vector3(3.106, 2.2, -0.9))
	slab("drywall", Vector3(-3, 0, -3.1), Vector3(0.8, 2.8, -3))
	slab("drywall", Vector3(1.8, 0, -3.1), Vector3(3, 2.8, -3))
	slab("drywall", Vector3(0.8, 2.1, -3.1), Vector3(1.8, 2.8, -3))
	slab("carpet", Vector3(-2, 0, -2), Vector3(1, 0.02, 1))
	slab("upholstery", Vector3(-2.2, 0, -2.9), Vector3(-0.2, 0.45, -2.1))
	slab("upholstery", Vector3(-2.2, 0.45, -2.9), Vector3(-0.2, 0.9, -2.7))
	slab("wood", Vector3(1.4, 0, -1.2), Vector3(2.4, 0.75, -0.4))
	door = slab("wood", Vector3(1.8, 0, -2.98), Vector3(2.8, 2.1, -2.94), AnimatableBody3D.new())
	camera.position = units * Vector3(-0.4, 1.6, 2.2)
	radio = player(noise(0.5, true), units * Vector3(-1, 1.3, -4.8))
	radio.name = "Radio"
	kettle = stock_player(tone(900), units * Vector3(1.9, 1, -0.8))
	kettle.name = "Kettle"
	kettle.volume_db = -12
