extends "res://fixtures/fixture.gd"
## Asks what occlusion takes from the mid band between two points, for each way of describing a wall.

const SLAB := Vector3(6, 6, 0.2)
const BETWEEN := Vector3(0, 0, -2)

var holder := Node3D.new()
var losses := {}


func ask(label: String, x := 0.0) -> void:
	await wait(0.3)
	losses[label] = Earshot.query_path(Vector3(x, 0, -10), Vector3(x, 0, 0)).occlusion_db


func clear() -> void:
	for child in holder.get_children():
		child.free()


func drawn(size := SLAB, parent: Node = holder) -> MeshInstance3D:
	var node := MeshInstance3D.new()
	node.mesh = BoxMesh.new()
	node.mesh.size = size
	node.position = BETWEEN
	parent.add_child(node)
	return node


func run() -> void:
	Earshot.diffraction = false
	set_meta(&"earshot_material", material(1.0, 20.0, 0.2))
	add_child(holder)
	player(null, Vector3.ZERO)
	await bodies()
	await meshes()
	await mapped()
	report("losses", losses)


func bodies() -> void:
	var body := box(StaticBody3D.new(), BETWEEN, SLAB / 2, holder)
	body.scale = Vector3.ONE * 4
	await ask("scaled")
	body.scale = Vector3.ONE * -2
	await ask("mirrored")
	body.collision_layer = 4
	Earshot.layer_mask = 3
	await ask("off-the-mask")
	body.collision_layer = 6
	await ask("on-the-mask")
	Earshot.layer_mask = 0xffffffff
	clear()

	var shape := box_shape(SLAB)
	var rid := PhysicsServer3D.body_create()
	PhysicsServer3D.body_set_mode(rid, PhysicsServer3D.BODY_MODE_STATIC)
	PhysicsServer3D.body_add_shape(rid, shape.get_rid())
	PhysicsServer3D.body_set_space(rid, get_world_3d().space)
	PhysicsServer3D.body_set_state(rid, PhysicsServer3D.BODY_STATE_TRANSFORM, Transform3D(Basis.IDENTITY, BETWEEN))
	Earshot.unregister_body(rid)
	await ask("unregistered")
	Earshot.register_body(rid, material(1.0, 30.0, 0.2))
	await ask("registered")
	PhysicsServer3D.body_set_state(rid, PhysicsServer3D.BODY_STATE_TRANSFORM, Transform3D(Basis.IDENTITY, -BETWEEN))
	await ask("registered-and-moved")
	Earshot.unregister_body(rid)
	PhysicsServer3D.free_rid(rid)

	var polygon := CollisionPolygon3D.new()
	polygon.polygon = PackedVector2Array([Vector2(-3, -3), Vector2(3, -3), Vector2(1, 1), Vector2(-3, 3)])
	polygon.depth = SLAB.z
	body = StaticBody3D.new()
	body.position = BETWEEN
	body.add_child(polygon)
	holder.add_child(body)
	await ask("polygon")
	clear()


func meshes() -> void:
	var node := drawn()
	await ask("mesh")
	node.set_meta(&"earshot_mesh", true)
	await wait(2.0)
	await ask("tagged-mesh")
	node.position.x = 20
	await ask("mesh-moved")
	clear()

	Earshot.visual_meshes = true
	node = drawn()
	await ask("mesh-by-setting")
	node.hide()
	await ask("hidden-mesh")
	drawn(Vector3(0.25, 0.25, 0.2))
	await ask("small-mesh")
	clear()

	var many := MultiMeshInstance3D.new()
	many.multimesh = MultiMesh.new()
	many.multimesh.transform_format = MultiMesh.TRANSFORM_3D
	many.multimesh.mesh = BoxMesh.new()
	many.multimesh.mesh.size = SLAB
	many.multimesh.instance_count = 3
	for i in 3:
		many.multimesh.set_instance_transform(i, Transform3D(Basis.IDENTITY, Vector3(20 if i == 2 else 0, 0, -2 - i)))
	holder.add_child(many)
	await ask("two-instances")
	clear()

	var dense := BoxMesh.new()
	dense.size = Vector3(1, 1, 0.2)
	dense.subdivide_width = 30
	dense.subdivide_height = 30
	Earshot.max_triangles = 10000
	for i in 20:
		node = drawn()
		node.mesh = dense
		node.position.x = 2 * i
	await ask("last-of-twenty-sharing-a-mesh", 38.0)
	clear()
	Earshot.visual_meshes = false


func mapped() -> void:
	remove_meta(&"earshot_material")
	ResourceSaver.save(material(1.0, 10.0, 0.2), "res://thin.tres")
	ResourceSaver.save(material(1.0, 30.0, 0.2), "res://thick.tres")
	Earshot.material_map = {"*_thin": "res://thin.tres", "group:thick": "res://thick.tres", "Clip*": "none"}
	var body := box(StaticBody3D.new(), BETWEEN, SLAB, holder)
	body.name = "Wall_Thin"
	await ask("by-name")
	body.add_to_group(&"thick")
	await ask("by-group")
	clear()
	box(StaticBody3D.new(), BETWEEN, SLAB, holder).name = "Clip01"
	await ask("left-out-by-name")
	clear()

	# As an importer makes it: one mesh of two surfaces, over one trimesh collider.
	Earshot.material_map = {"Curtain": "res://thin.tres", "Bricks": "res://thick.tres"}
	var mesh := ArrayMesh.new()
	for side: int in [-1, 1]:
		var sheet := QuadMesh.new()
		sheet.size = Vector2(4, 4)
		sheet.center_offset.x = 2 * side
		mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, sheet.get_mesh_arrays())
		var look := StandardMaterial3D.new()
		look.resource_name = "Curtain" if side < 0 else "Bricks"
		mesh.surface_set_material(mesh.get_surface_count() - 1, look)
	var node := drawn()
	node.mesh = mesh
	node.create_trimesh_collision()
	await ask("left-face", -2.0)
	await ask("right-face", 2.0)
	node.set_surface_override_material(0, mesh.surface_get_material(1))
	await ask("left-face-repainted", -2.0)
	clear()
