## A scenario's pieces as the colliders that a game would have.

const Json := preload("json.gd")
const Rig := preload("rig.gd")


static func build(cue: Dictionary, rig: Rig) -> Node3D:
	var part := Node3D.new()
	for piece: Dictionary in cue.pieces:
		if piece.kind == "voxels":
			var grid := Node3D.new()
			grid.transform = Json.transform(cue.pose)
			rig.add_voxels(grid, piece)
			part.add_child(grid)
			continue
		var is_animatable: bool = piece.has("group") and piece.group.isAnimatable
		var body := AnimatableBody3D.new() if is_animatable else StaticBody3D.new()
		body.transform = Json.transform(cue.pose)
		body.add_child(_box(piece) if piece.kind == "box" else _mesh(piece))
		rig.set_material(body, piece.material)
		part.add_child(body)
	for authored: Dictionary in cue.authored:
		rig.add_authored_node(part, authored)
	return part


static func _box(piece: Dictionary) -> CollisionShape3D:
	var bounds := AABB(Json.vector(piece.min), Json.vector(piece.max) - Json.vector(piece.min))
	var shape := BoxShape3D.new()
	shape.size = bounds.size
	var collider := CollisionShape3D.new()
	collider.shape = shape
	collider.position = bounds.get_center()
	return collider


static func _mesh(piece: Dictionary) -> CollisionShape3D:
	var corners: Array = piece.corners
	var faces := PackedVector3Array()
	for index: int in range(0, corners.size(), 3):
		faces.append(Json.vector(corners.slice(index, index + 3)))
	var shape := ConcavePolygonShape3D.new()
	shape.backface_collision = true
	shape.set_faces(faces)
	var collider := CollisionShape3D.new()
	collider.shape = shape
	return collider
