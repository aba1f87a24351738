## Godot's types from JSON's lists.


static func vector(values: Array) -> Vector3:
	return Vector3(values[0], values[1], values[2])


static func quaternion(values: Array) -> Quaternion:
	return Quaternion(values[0], values[1], values[2], values[3]).normalized()
