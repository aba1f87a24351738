extends "res://fixtures/fixture.gd"
## A wall of voxels between the listener and a point, as a game fills, digs and mistreats it.

const FAR := Vector3(0.1, 0.1, -6)
const SIZE := Vector3i(16, 16, 4)
const RED := Color(0.8, 0.2, 0.1)

var grid := EarshotVoxels3D.new()


class Block:
	extends Resource
	var color := Color.BLACK
	var hardness := 3
	var earshot_material: Variant


func loss(label: String) -> void:
	await wait(0.3)
	report(label, Earshot.query_path(FAR, Vector3(0.1, 0.1, 0)).occlusion_db)


func layer(value: Variant, z := 0) -> int:
	return grid.fill_box(Vector3i(0, 0, z), Vector3i(16, 16, 1), value)


func run() -> void:
	Earshot.diffraction = false
	var stone := material(1.0, 30.0, 0.25)
	var light := material(1.0, 20.0, 0.25)
	grid.name = "Cave"
	grid.cell_size = Vector3.ONE * 0.25
	grid.position = Vector3(-2, -2, -3)
	grid.table = [light, {"name": "Stone", "earshot_material": stone, "hardness": 5}, {"name": "Glass"}, "none"]
	grid.create(SIZE)
	add_child(grid)
	await loss("empty")
	report("filled", layer(1))
	await loss("one cell")
	layer(1, 1)
	await loss("two cells")
	grid.carve_box(Vector3i(0, 0, 1), Vector3i(16, 16, 1))
	stone.transmission_loss_db = Vector3.ONE * 36.0
	await loss("material edited")
	stone.transmission_loss_db = Vector3.ONE * 30.0
	layer(200)
	await loss("unmapped")
	layer(2)
	await loss("by name")
	layer(3)
	await loss("none")

	var block := Block.new()
	block.color = RED
	block.earshot_material = stone
	grid.table = [light, block]
	layer(RED)
	await loss("colour of an object")
	report("lookups", [grid.get_cell(Vector3i.ZERO) == RED.to_rgba32(), grid.get_entry(RED), grid.get_entry(Color.BLUE), grid.get_entry(0)])
	grid.table = {RED: stone, 0: light}
	var colours := PackedColorArray()
	colours.resize(16 * 16 * 4)
	colours.fill(Color.TRANSPARENT)
	for cell in 256:
		colours[cell] = RED
	grid.upload(SIZE, colours)
	await loss("uploaded colours")
	var ids := PackedInt32Array()
	ids.resize(256)
	ids.fill(Color.BLUE.to_rgba32())
	grid.upload_box(Vector3i.ZERO, Vector3i(16, 16, 1), ids)
	await loss("uploaded ids")

	layer(RED)
	var refusals := [grid.upload(Vector3i(1024, 1024, 1024), ids), grid.upload(SIZE, ids), grid.upload(SIZE, [1, 2])]
	grid.table = ["stone", "glas"]
	grid.table = ["stone", {"id": "7", "color": "#00ffff", "earshot_material": "glass"}]
	grid.fill_box(Vector3i.ZERO, SIZE, "rock")
	grid.cell_size = Vector3.ZERO
	report("refusals", refusals + [grid.get_size() == SIZE, grid.table is Dictionary])
	await loss("after refusals")

	grid.scale = Vector3(1, 1, 2)
	await loss("stretched")
	grid.position.x += 10
	await loss("moved away")
	grid.position.x -= 10
	grid.scale = Vector3.ONE
	set_meta(&"earshot_material", "none")
	await loss("left out")
	remove_meta(&"earshot_material")
	Earshot.late = "probe"
	await loss("probe")
	Earshot.late = "traced"
	remove_child(grid)
	await loss("out of the tree")
	add_child(grid)
	await loss("back")
	report("cell", str(grid.get_cell_at(Vector3(0.1, 0.1, -2.9))))
	grid.carve_sphere(Vector3(0.1, 0.1, -2.9), 0.7)
	await loss("carved")
