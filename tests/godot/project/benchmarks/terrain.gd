extends StaticBody3D
## Seeded hills as a height map, with trees and rocks on them. All of it has visual meshes.

const CELLS := 256
## Three waves, each as its height and its wavelengths along x and z. The listener's own 60 m has crests of 2 to 4 m.
const WAVES: Array[Vector3] = [Vector3(4.0, 110, 83), Vector3(1.5, 37, 47), Vector3(0.3, 13, 11)]
const ROCK_KINDS := 16
const WIDTH := 200.0

var random := RandomNumberGenerator.new()
var phases: Array[Vector2] = []


func height_at(point: Vector3) -> float:
	var height := 0.0
	for index in WAVES.size():
		var wave := WAVES[index]
		height += wave.x * sin(TAU * point.x / wave.y + phases[index].x) * sin(TAU * point.z / wave.z + phases[index].y)
	return height


## Half of the props are trunks, a quarter are rocks as hulls, and a quarter rocks as meshes.
func _init(props: int) -> void:
	random.seed = 7
	for wave in WAVES:
		phases.append(Vector2(random.randf(), random.randf()) * TAU)
	add_ground()
	var trunk := CylinderMesh.new()
	trunk.radial_segments = 12
	trunk.top_radius = 0.25
	trunk.bottom_radius = 0.25
	trunk.height = 8
	var cylinder := CylinderShape3D.new()
	cylinder.radius = trunk.top_radius
	cylinder.height = trunk.height
	var rocks: Array[Array] = []
	for kind in ROCK_KINDS:
		var mesh := rock()
		rocks.append([mesh, mesh.create_convex_shape() if kind % 2 else mesh.create_trimesh_shape()])
	for index in floori(props / 2.0):
		add_prop(trunk, cylinder, "wood", 3.5)
		add_prop(rocks[index % ROCK_KINDS][0], rocks[index % ROCK_KINDS][1], "rock", 0.2)


func dress(body: StaticBody3D, mesh: Mesh, shape: Shape3D, made_of: String) -> void:
	var collider := CollisionShape3D.new()
	collider.shape = shape
	body.add_child(collider)
	var visual := MeshInstance3D.new()
	visual.mesh = mesh
	body.add_child(visual)
	body.set_meta(&"earshot_material", made_of)


## A primitive mesh with each vertex moved.
func reshaped(primitive: PrimitiveMesh, move: Callable) -> ArrayMesh:
	var arrays := primitive.get_mesh_arrays()
	arrays[Mesh.ARRAY_VERTEX] = PackedVector3Array(Array(arrays[Mesh.ARRAY_VERTEX]).map(move))
	var mesh := ArrayMesh.new()
	mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays)
	return mesh


func add_ground() -> void:
	var heights := PackedFloat32Array()
	for z in CELLS + 1:
		for x in CELLS + 1:
			heights.append(height_at(Vector3(x - CELLS / 2.0, 0, z - CELLS / 2.0)))
	var map := HeightMapShape3D.new()
	map.map_width = CELLS + 1
	map.map_depth = CELLS + 1
	map.map_data = heights
	var plane := PlaneMesh.new()
	plane.size = Vector2.ONE * CELLS
	plane.subdivide_width = CELLS - 1
	plane.subdivide_depth = CELLS - 1
	dress(self, reshaped(plane, func(at: Vector3) -> Vector3: return at + Vector3.UP * height_at(at)), map, "grass")


## A lumpy ball, 0.8 to 3 m across.
func rock() -> ArrayMesh:
	var ball := SphereMesh.new()
	ball.radial_segments = 12
	ball.rings = 6
	var size := Vector3(random.randf_range(0.8, 3), random.randf_range(0.8, 2.4), random.randf_range(0.8, 3))
	var phase := random.randf() * TAU
	return reshaped(ball, func(at: Vector3) -> Vector3:
		# Snapped, so that the vertices of the seam stay together.
		var point := at.snappedf(1e-4)
		return point * size * (1 + 0.15 * sin(7 * point.x + phase) * cos(5 * point.y + 6 * point.z)))


func add_prop(mesh: Mesh, shape: Shape3D, made_of: String, lift: float) -> void:
	var body := StaticBody3D.new()
	dress(body, mesh, shape, made_of)
	body.position = Vector3(random.randf() - 0.5, 0, random.randf() - 0.5) * WIDTH
	body.position.y = height_at(body.position) + lift
	body.rotation.y = random.randf() * TAU
	add_child(body)
