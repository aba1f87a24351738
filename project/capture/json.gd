## The plan's file, and Godot's types to and from its lists.

const PLAN_FILE := "res://earshot_plan.json"


## JSON writes NaN as null.
static func vector(values: Array) -> Vector3:
	return Vector3(NAN, NAN, NAN) if values.has(null) else Vector3(values[0], values[1], values[2])


static func list(point: Vector3) -> Array[float]:
	return [point.x, point.y, point.z]


static func transform(placement: Dictionary) -> Transform3D:
	var turn: Array = placement.rotation
	return Transform3D(Basis(Quaternion(turn[0], turn[1], turn[2], turn[3]).normalized()), vector(placement.offset))
