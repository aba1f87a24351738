extends "res://fixtures/fixture.gd"
## Each take has something between the camera and a steady source, and nothing that reflects.

const SLAB := Vector3(6, 6, 0.2)
const BETWEEN := Vector3(0, 0, -2)

var wall := material(1.0, 20.0, 0.2)
var holder := Node3D.new()
var source: EarshotPlayer3D


func hear_and_clear(label: String) -> void:
	await hear(label)
	for child in holder.get_children():
		child.free()


func shaped(shape: Shape3D) -> StaticBody3D:
	var body := StaticBody3D.new()
	collider(body, shape)
	body.position = BETWEEN
	holder.add_child(body)
	return body


func run() -> void:
	Earshot.diffraction = false
	holder.set_meta(&"earshot_material", wall)
	add_child(holder)
	source = player(tone(800), Vector3(0, 0, -10))
	source.source_radius = 0.01
	source.play()
	await hear("open")
	await shapes()
	await edits()
	await movers()
	await props()
	await furniture()
	await classic()


func shapes() -> void:
	var mesh := BoxMesh.new()
	mesh.size = SLAB
	var sphere := SphereShape3D.new()
	var capsule := CapsuleShape3D.new()
	var cylinder := CylinderShape3D.new()
	for round_shape: Shape3D in [sphere, capsule, cylinder]:
		round_shape.set("radius", 0.4)
	var boundary := WorldBoundaryShape3D.new()
	boundary.plane = Plane(Vector3.BACK, 0.5)
	var kinds := {
		"box": box_shape(SLAB),
		"hull": mesh.create_convex_shape(),
		"trimesh": mesh.create_trimesh_shape(),
		"boundary": boundary,
		"sphere": sphere,
		"capsule": capsule,
		"cylinder": cylinder,
	}
	for label: String in kinds:
		shaped(kinds[label])
		await hear_and_clear(label)
	shaped(HeightMapShape3D.new()).rotation_degrees.x = 90
	await hear_and_clear("height-map")

	var csg := CSGBox3D.new()
	csg.size = SLAB
	csg.use_collision = true
	csg.position = BETWEEN
	holder.add_child(csg)
	await hear("csg")
	csg.add_child(CSGBox3D.new())
	csg.get_child(0).operation = CSGShape3D.OPERATION_SUBTRACTION
	await hear_and_clear("csg-cut")

	var grid := GridMap.new()
	grid.mesh_library = MeshLibrary.new()
	grid.mesh_library.create_item(0)
	grid.mesh_library.set_item_shapes(0, [box_shape(SLAB), Transform3D.IDENTITY])
	grid.set_cell_item(Vector3i(0, 0, -2), 0)
	holder.add_child(grid)
	await hear_and_clear("grid-map")


func edits() -> void:
	var body := shaped(box_shape(SLAB))
	var shape: CollisionShape3D = body.get_child(0)
	await hear("before-edits")
	shape.shape.size.z = 0.4
	await hear("thickened")
	shape.disabled = true
	await hear("disabled")
	shape.disabled = false
	wall.thickness = 0.8
	await hear("material-edited")
	wall.thickness = 0.2
	shape.set_meta(&"earshot_material", "none")
	await hear("none")
	shape.remove_meta(&"earshot_material")
	body.position.x = 10
	await hear_and_clear("moved-away")

	var untagged := box(StaticBody3D.new(), BETWEEN, Vector3(6, 6, 0.12))
	await hear("default")
	Earshot.default_material = "plaster"
	await hear("other-default")
	untagged.free()


func movers() -> void:
	var door := box(AnimatableBody3D.new(), BETWEEN, SLAB, holder)
	await hear("door-shut")
	door.position.x = 10
	await hear_and_clear("door-open")
	var character := box(CharacterBody3D.new(), BETWEEN, SLAB, holder)
	await hear("character")
	character.set_meta(&"earshot_material", wall)
	await hear_and_clear("tagged-character")
	var pebble := box(AnimatableBody3D.new(), BETWEEN, Vector3.ONE * 0.2, holder)
	await hear("small-mover")
	pebble.set_meta(&"earshot_material", wall)
	await hear_and_clear("tagged-small-mover")

	var car := box(RigidBody3D.new(), Vector3(0, 0, -8), SLAB, holder)
	var trailer := box(RigidBody3D.new(), Vector3(0, 0, -6), SLAB, holder)
	for body: RigidBody3D in [car, trailer]:
		body.gravity_scale = 0
	await hear("two-rigid-bodies")
	source.stop()
	source.reparent(car)
	source.play()
	await hear("source-on-one")
	var joint := PinJoint3D.new()
	joint.node_a = car.get_path()
	joint.node_b = trailer.get_path()
	holder.add_child(joint)
	await hear("source-on-jointed")
	source.stop()
	source.reparent(self)
	source.play()
	camera.reparent(trailer)
	await hear("listener-on-jointed")
	camera.reparent(self)
	await hear_and_clear("listener-off")


func props() -> void:
	var radio := CSGBox3D.new()
	radio.use_collision = true
	radio.position = source.position
	holder.add_child(radio)
	source.reparent(radio)
	await hear("inside-a-csg-prop")
	source.reparent(self)
	radio.free()
	box(RigidBody3D.new(), source.position, Vector3.ONE, holder).set("freeze", true)
	await hear_and_clear("inside-a-sibling")
	box(StaticBody3D.new(), source.position, Vector3(9, 9, 0.8), holder)
	await hear_and_clear("inside-a-wall")
	var body := box(StaticBody3D.new(), BETWEEN, SLAB, holder)
	await hear("enabled")
	holder.process_mode = Node.PROCESS_MODE_DISABLED
	await hear("process-disabled")
	holder.process_mode = Node.PROCESS_MODE_INHERIT
	await hear("enabled-again")
	body.collision_layer = 0
	await hear_and_clear("on-no-layer")
	var other_world := SubViewport.new()
	other_world.own_world_3d = true
	holder.add_child(other_world)
	player(tone(800), source.position, other_world).play()
	await hear_and_clear("beside-a-player-in-another-world")


func furniture() -> void:
	box(StaticBody3D.new(), Vector3(0, -1.1, 0), Vector3(30, 0.2, 30), holder)
	box(StaticBody3D.new(), BETWEEN, Vector3(2, 2, 0.2), holder)
	box(StaticBody3D.new(), Vector3(0, 2, -4), SLAB, holder)
	await hear("furnished")
	Earshot.furniture = false
	await hear("unfurnished")
	Earshot.furniture = true
	await hear("furnished-again")


func classic() -> void:
	for child in holder.get_children():
		child.free()
	box(StaticBody3D.new(), BETWEEN, SLAB, holder)
	var authored := EarshotRoom3D.new()
	holder.add_child(authored)
	Earshot.early = "ism"
	await hear("in-an-authored-room")
	var portal := EarshotPortal3D.new()
	portal.position = BETWEEN
	holder.add_child(portal)
	await hear("through-a-portal")
