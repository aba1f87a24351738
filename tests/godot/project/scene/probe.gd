extends "res://fixtures/fixture.gd"
## What the probe makes of the physics engine's colliders.

const FAR := Vector3(0, 0, -6)
const BETWEEN := Vector3(0, 0, -3)
const SLAB := Vector3(8, 8, 0.2)

var holder := Node3D.new()


func settle() -> void:
	await wait(0.35)
	await get_tree().physics_frame


func loss(label: String) -> void:
	await settle()
	report(label, Earshot.query_path(FAR, Vector3.ZERO).occlusion_db)
	for child in holder.get_children():
		child.free()


func trimesh(faces: PackedVector3Array, is_two_sided: bool) -> void:
	var shape := ConcavePolygonShape3D.new()
	shape.backface_collision = is_two_sided
	shape.set_faces(faces)
	var body := StaticBody3D.new()
	collider(body, shape, BETWEEN)
	holder.add_child(body)


## Asked at once, and again when the probe has had time to follow the listener there.
func visit_another_world() -> void:
	var viewport := SubViewport.new()
	viewport.own_world_3d = true
	holder.add_child(viewport)
	var ears := Node3D.new()
	viewport.add_child(ears)
	box(StaticBody3D.new(), BETWEEN, SLAB * 2, viewport)
	await settle()
	Earshot.listener = ears
	report("just arrived", Earshot.query_path(FAR, Vector3.ZERO).occlusion_db)
	await loss("another world")
	Earshot.listener = null
	report("just back", Earshot.query_path(FAR, Vector3.ZERO).occlusion_db)


func run() -> void:
	holder.set_meta(&"earshot_material", material(1.0, 20.0, 0.2))
	add_child(holder)
	await loss("open")
	box(StaticBody3D.new(), BETWEEN + Vector3.RIGHT * (SLAB.x / 2 - 0.4), SLAB, holder)
	await loss("behind a corner")
	Earshot.diffraction = false
	box(StaticBody3D.new(), BETWEEN, SLAB, holder)
	await loss("wall")
	box(StaticBody3D.new(), BETWEEN, SLAB * 2, holder)
	await loss("thick wall")
	for z: float in [-2, -4]:
		box(StaticBody3D.new(), Vector3(0, 0, z), SLAB, holder)
	await loss("two walls")
	for copy in 2:
		box(StaticBody3D.new(), BETWEEN, SLAB, holder)
	await loss("built twice")
	var block := BoxMesh.new()
	block.size = SLAB * 2
	trimesh(block.get_faces(), false)
	await loss("thick trimesh")
	var sheet := QuadMesh.new()
	sheet.size = Vector2(8, 8)
	sheet.center_offset.x = 1
	trimesh(sheet.get_faces(), true)
	await loss("sheet")
	box(CharacterBody3D.new(), BETWEEN, SLAB, holder)
	await loss("character")
	box(StaticBody3D.new(), Vector3(0, 0, -2), SLAB, holder).set_meta(&"earshot_material", "none")
	box(StaticBody3D.new(), BETWEEN, SLAB, holder)
	await loss("wall behind none")
	await visit_another_world()

	var walls := room(Vector3(8, 3, 6), material(0.2))
	var source := player(noise(1.0, true), Vector3(2, 0, 1))
	source.play()
	await wait(2.5)
	await settle()
	var found := Earshot.query_room()
	report("room", [found.decay.y, found.volume, found.mean_free_path, found.absorption.y, found.openness])
	report("sky", [Earshot.query_sky().enclosure, Earshot.get_enclosure(Vector3(20, 0, 0)), Earshot.get_openness(Vector3.ZERO)])
	report("statistics", Earshot.get_statistics())
	walls.free()
	box(StaticBody3D.new(), Vector3.ZERO, Vector3.ONE * 3)
	Earshot.notify_teleport()
	await settle()
	report("buried", Earshot.query_room().decay.y)
