extends "res://fixtures/fixture.gd"
## Needs the library with tests/godot/heap-counts-main.ts in it. Chunks with every kind of geometry and sound come and
## go, and what is held with none of them there is counted twice.

const WARM_UP_CHUNKS := 4
const CHUNKS := 8

var heap: Node = ClassDB.instantiate(&"EarshotHeap")
var hum := tone(300)
var knock := noise(0.05)
var busiest := {"triangles": 0, "voices": 0}


func drawn(body: Node3D, mesh: Mesh) -> void:
	var instance := MeshInstance3D.new()
	instance.mesh = mesh
	body.add_child(instance)


func add_colliders(chunk: Node3D) -> void:
	var ground := HeightMapShape3D.new()
	ground.map_width = 33
	ground.map_depth = 33
	var shapes := [ground, BoxMesh.new().create_convex_shape(), BoxMesh.new().create_trimesh_shape(), box_shape(Vector3.ONE)]
	for index in shapes.size():
		var body := StaticBody3D.new()
		body.position = Vector3(2 * index, -1, -3)
		collider(body, shapes[index])
		var mesh := SphereMesh.new()
		mesh.radial_segments = 8
		mesh.rings = 4
		drawn(body, mesh if index % 2 else BoxMesh.new())
		chunk.add_child(body)
	var door := box(AnimatableBody3D.new(), Vector3(0, 0, -2), Vector3(2, 2, 0.1), chunk)
	door.set_meta(&"earshot_material", material(0.2))
	door.create_tween().tween_property(door, "position:x", 1.0, 1.0)
	var csg := CSGBox3D.new()
	csg.use_collision = true
	csg.position.x = -3
	chunk.add_child(csg)
	var grid := GridMap.new()
	grid.mesh_library = MeshLibrary.new()
	grid.mesh_library.create_item(0)
	grid.mesh_library.set_item_shapes(0, [BoxMesh.new().create_convex_shape(), Transform3D.IDENTITY])
	grid.set_cell_item(Vector3i(0, 0, 2), 0)
	chunk.add_child(grid)
	var voxels := EarshotVoxels3D.new()
	voxels.position = Vector3(-8, 0, 0)
	voxels.table = ["concrete"]
	voxels.create(Vector3i(4, 4, 4))
	voxels.fill_box(Vector3i.ZERO, Vector3i(2, 2, 2), 1)
	chunk.add_child(voxels)


func add_sounds(chunk: Node3D) -> void:
	var ambience := EarshotAmbience.new()
	ambience.stream = hum
	for node: Node in [player_of("earshot", hum, Vector3(0, 1, -6)), player_of("adopted", hum, Vector3(4, 1, 2)), ambience]:
		chunk.add_child(node)
		node.call("play")
	player(knock, Vector3.LEFT, chunk).play()
	Earshot.play(knock, Vector3.RIGHT)
	Earshot.emit("knock", Vector3.UP)
	for x in 3:
		Earshot.query_path(Vector3(x, 0, -5), Vector3.ZERO)


func stream_chunks(count: int) -> void:
	for index in count:
		var chunk := Node3D.new()
		add_child(chunk)
		add_colliders(chunk)
		var wall := BoxMesh.new().create_convex_shape()
		var body := PhysicsServer3D.body_create()
		PhysicsServer3D.body_set_mode(body, PhysicsServer3D.BODY_MODE_STATIC)
		PhysicsServer3D.body_add_shape(body, wall.get_rid(), Transform3D(Basis.IDENTITY, Vector3(2, 0, 3)))
		PhysicsServer3D.body_set_space(body, get_world_3d().space)
		await wait(0.3)
		add_sounds(chunk)
		for frame in 10:
			await frames(1)
			for key: String in busiest:
				busiest[key] = maxi(busiest[key], Earshot.get_statistics()[key])
		PhysicsServer3D.free_rid(body)
		chunk.queue_free()


## Once tails have rung out, and spare buses have gone.
func counts_at_rest() -> Dictionary:
	await wait(5.0)
	return {
		"main": heap.call("allocations"),
		"simulation": Earshot.get_statistics().allocations,
		"objects": Performance.get_monitor(Performance.OBJECT_COUNT),
	}


func run() -> void:
	add_child(heap)
	Earshot.adopt_players = true
	knock.save_to_wav("res://knock.wav")
	var bank := {version = 1, sounds = {knock = {recordings = ["knock.wav"]}}, rows = [{event = "knock", kind = "hit", sound = "knock"}]}
	FileAccess.open("res://knock.json", FileAccess.WRITE).store_string(JSON.stringify(bank))
	Earshot.load_bank("res://knock.json")
	# It keeps the ticks coming.
	player(hum, Vector3.BACK).play()
	await stream_chunks(WARM_UP_CHUNKS)
	heap.call("collect")
	report("before", await counts_at_rest())
	await stream_chunks(CHUNKS)
	report("after", await counts_at_rest())
	report("garbage", heap.call("collect"))
	report("chunks", CHUNKS)
	report("busiest", busiest)
