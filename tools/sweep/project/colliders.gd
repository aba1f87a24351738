## Makes a solid of a given size out of each kind of collider.
extends RefCounted

const BUILDING_KINDS: Array[String] = ["box", "trimesh", "csg", "hull", "gridmap"]
const PROP_KINDS: Array[String] = ["box", "sphere", "capsule", "cylinder", "hull", "trimesh", "csg", "rigid"]


static func body_of(shape: Shape3D, kind: String, body: PhysicsBody3D = StaticBody3D.new()) -> Node3D:
	var holder := CollisionShape3D.new()
	holder.shape = shape
	body.add_child(holder)
	body.set_meta(&"collider", kind)
	return body


## Centred on its origin. A round one is as wide as `size.x`.
static func solid(kind: String, size: Vector3) -> Node3D:
	var mesh := BoxMesh.new()
	mesh.size = size
	match kind:
		"sphere":
			var sphere := SphereShape3D.new()
			sphere.radius = size.x / 2
			return body_of(sphere, kind)
		"capsule", "cylinder":
			var shape: Shape3D = CapsuleShape3D.new() as Shape3D if kind == "capsule" else CylinderShape3D.new()
			shape.set(&"radius", size.x / 2)
			shape.set(&"height", maxf(size.x, size.y))
			return body_of(shape, kind)
		"hull":
			return body_of(mesh.create_convex_shape(), kind)
		"trimesh":
			return body_of(mesh.create_trimesh_shape(), kind)
		"csg":
			var csg := CSGBox3D.new()
			csg.size = size
			csg.use_collision = true
			csg.set_meta(&"collider", kind)
			return csg
	var box := BoxShape3D.new()
	box.size = size
	if kind != "rigid":
		return body_of(box, kind)
	# It stays where it is put, so that what is in sight stays so.
	var rigid := RigidBody3D.new()
	rigid.gravity_scale = 0
	rigid.collision_mask = 0
	return body_of(box, kind, rigid)


## Its one item is a cube of a metre.
static func grid() -> GridMap:
	var library := MeshLibrary.new()
	library.create_item(0)
	library.set_item_shapes(0, [BoxShape3D.new(), Transform3D.IDENTITY])
	var map := GridMap.new()
	map.cell_size = Vector3.ONE
	map.mesh_library = library
	map.set_meta(&"collider", "gridmap")
	return map


## An open sheet of `side` × `side` points, a metre apart and centred.
static func terrain(kind: String, heights: PackedFloat32Array, side: int) -> Node3D:
	if kind == "heightmap":
		var map := HeightMapShape3D.new()
		map.map_width = side
		map.map_depth = side
		map.map_data = heights
		return body_of(map, kind)
	var faces := PackedVector3Array()
	var half := (side - 1) / 2.0
	for z in side - 1:
		for x in side - 1:
			for corner: Vector2i in [Vector2i(0, 0), Vector2i(1, 0), Vector2i(0, 1), Vector2i(1, 0), Vector2i(1, 1), Vector2i(0, 1)]:
				faces.append(Vector3(x + corner.x - half, heights[(z + corner.y) * side + x + corner.x], z + corner.y - half))
	var sheet := ConcavePolygonShape3D.new()
	sheet.set_faces(faces)
	return body_of(sheet, kind)
