extends "res://fixtures/fixture.gd"
## Among 5,000 bodies, each edit opens or shuts the way to a steady source. In real time, it is a benchmark.

const SLAB := Vector3(6, 6, 0.2)
const BETWEEN := Vector3(0, 0, -2)
const SOURCE := Vector3(0, 0, -10)

var holder := Node3D.new()


func is_covered() -> bool:
	return Earshot.query_path(SOURCE, Vector3.ZERO).occlusion_db > 1.0


func edit(label: String, change: Callable) -> void:
	await hear(label + "/before", 0.6)
	var was_covered := is_covered()
	var began := Time.get_ticks_usec()
	change.call()
	hear(label + "/after", 0.4)
	while is_covered() == was_covered and Time.get_ticks_usec() - began < 5e6:
		await frames(1)
	report(label + "/seconds", (Time.get_ticks_usec() - began) / 1e6)
	await wait(0.6)
	for child in holder.get_children():
		child.free()


func run() -> void:
	Earshot.diffraction = false
	set_meta(&"earshot_material", material(1.0, 20.0, 0.2))
	add_child(holder)
	var source := player(tone(800), SOURCE)
	source.source_radius = 0.01
	source.play()
	await hear("open")
	for x in 100:
		for z in 50:
			box(StaticBody3D.new(), Vector3(2 * x - 100, -5, 2 * z - 50), Vector3.ONE)
	await frames(2)
	while not Earshot.get_statistics().is_ready:
		await frames(1)
	report("bodies", Earshot.get_statistics().bodies)

	var body := box(StaticBody3D.new(), BETWEEN, SLAB, holder)
	await edit("static-body-moved", body.translate.bind(Vector3(20, 0, 0)))
	body = box(StaticBody3D.new(), BETWEEN, SLAB, holder)
	await edit("shape-disabled", body.get_child(0).set_disabled.bind(true))
	body = box(StaticBody3D.new(), BETWEEN, SLAB, holder)
	await edit("body-freed", body.queue_free)

	var map := GridMap.new()
	map.cell_size = SLAB
	map.mesh_library = MeshLibrary.new()
	map.mesh_library.create_item(0)
	map.mesh_library.set_item_shapes(0, [box_shape(SLAB), Transform3D.IDENTITY])
	map.position = BETWEEN - SLAB / 2
	for x in range(-20, 20):
		for y in 10:
			map.set_cell_item(Vector3i(x, y, 0), 0)
	holder.add_child(map)
	await edit("cell-edited", map.set_cell_item.bind(Vector3i.ZERO, GridMap.INVALID_CELL_ITEM))

	var wall := CSGBox3D.new()
	var doorway := CSGBox3D.new()
	wall.size = SLAB
	wall.position = BETWEEN
	wall.use_collision = true
	doorway.operation = CSGShape3D.OPERATION_SUBTRACTION
	wall.add_child(doorway)
	holder.add_child(wall)
	await edit("cut-freed", doorway.queue_free)
	report("longest-frame-ms", Earshot.get_statistics().longest_frame_ms)
