extends "res://fixtures/fixture.gd"
## A steady tone plays on through each kind of bad data.

var holder := Node3D.new()


func trimesh(label: String, faces: PackedVector3Array) -> void:
	var shape := ConcavePolygonShape3D.new()
	var body := StaticBody3D.new()
	shape.set_faces(faces)
	body.name = label
	collider(body, shape)
	holder.add_child(body)


func run() -> void:
	Earshot.adopt_players = true
	Earshot.diffraction = false
	Earshot.protection = true
	set_meta(&"earshot_material", material(1.0, 20.0))
	add_child(holder)
	player(tone(800), Vector3(0, 0, -10)).play()
	await hear("clean")
	for kind: String in ["earshot", "adopted"]:
		var node := player_of(kind, AudioStreamGenerator.new(), Vector3.ONE)
		node.name = kind.capitalize()
		holder.add_child(node)
		node.call("play")
		var playback: AudioStreamGeneratorPlayback = node.call("get_stream_playback")
		for i in 20000:
			playback.push_frame(Vector2(NAN, INF))
		await hear("nan-" + kind)
		node.free()

	var corners := PackedVector3Array([Vector3(-9, -9, -2), Vector3(9, -9, -2), Vector3(0, 9, -2)])
	trimesh("Slivers", [corners[0], corners[0], corners[0], corners[0], corners[1], corners[0].lerp(corners[1], 0.5)])
	await hear("degenerate")
	var mesh := ArrayMesh.new()
	var arrays := []
	arrays.resize(Mesh.ARRAY_MAX)
	arrays[Mesh.ARRAY_VERTEX] = PackedVector3Array([corners[0], corners[1], Vector3(0, NAN, INF)])
	mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays)
	var broken := MeshInstance3D.new()
	broken.name = "Broken"
	broken.mesh = mesh
	broken.set_meta(&"earshot_mesh", true)
	holder.add_child(broken)
	await hear("not-finite")
	var cube := BoxMesh.new()
	cube.size = Vector3(6, 6, 0.2)
	var faces := Transform3D(Basis.IDENTITY, Vector3(0, 0, -2)) * cube.get_faces()
	for first in range(0, faces.size(), 9):
		var corner := faces[first]
		faces[first] = faces[first + 1]
		faces[first + 1] = corner
	trimesh("Flipped", faces)
	await hear("flipped")
	holder.free()

	Earshot.max_triangles = 1000
	holder = Node3D.new()
	add_child(holder)
	trimesh("Huge", SphereMesh.new().get_faces())
	await hear("refused")
