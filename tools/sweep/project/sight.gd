## What is in sight, by Godot's physics alone.
extends RefCounted

const WAVELENGTH_METRES := 343.0 / 800.0
const RINGS := 16
const POINTS_PER_RING := 12
## Physics places its hits no better than this.
const ROUNDING_METRES := 0.001

var _space: PhysicsDirectSpaceState3D
var _query := PhysicsRayQueryParameters3D.new()


func _init(space: PhysicsDirectSpaceState3D) -> void:
	_space = space


func cast(from: Vector3, to: Vector3) -> Dictionary:
	_query.from = from
	_query.to = to
	return _space.intersect_ray(_query)


func has_surface_within(point: Vector3, metres: float) -> bool:
	var ball := SphereShape3D.new()
	ball.radius = metres
	var query := PhysicsShapeQueryParameters3D.new()
	query.shape = ball
	query.transform.origin = point
	return not _space.intersect_shape(query, 1).is_empty()


## True where no edge lies in the first Fresnel zone. Rays fill the zone from both ends. They may meet a surface that
## has both ends in front of it, such as the floor under a footstep, but none that turns its back on either.
func is_clear(a: Vector3, b: Vector3) -> bool:
	if cast(a, b) or cast(b, a):
		return false
	var frame := _frame_along(b - a)
	var half_length := a.distance_to(b) / 2 + WAVELENGTH_METRES / 4
	var half_width := sqrt(half_length ** 2 - a.distance_squared_to(b) / 4)
	for ring in RINGS:
		var along := PI * (ring + 0.5) / RINGS
		for step in POINTS_PER_RING:
			var across := Vector2.from_angle(TAU * (step + ring * 0.38) / POINTS_PER_RING) * half_width * sin(along)
			var rim := (a + b) / 2 + frame * Vector3(across.x, across.y, half_length * cos(along))
			if _hides(cast(a, rim), b) or _hides(cast(b, rim), a):
				return false
	return true


## True where a surface goes on all round a point of it, with nothing standing on it.
func is_open_round(point: Vector3, normal: Vector3, metres: float) -> bool:
	var frame := _frame_along(normal)
	var above := point + normal * metres
	for step in POINTS_PER_RING:
		var across := Vector2.from_angle(TAU * step / POINTS_PER_RING) * metres
		var from := above + frame * Vector3(across.x, across.y, 0)
		var hit := cast(from, from - normal * 1.5 * metres)
		if cast(above, from) or not hit or from.distance_to(hit.position) < 0.8 * metres:
			return false
	return true


func _hides(hit: Dictionary, point: Vector3) -> bool:
	return hit and (point - (hit.position as Vector3)).dot(hit.normal) < -ROUNDING_METRES


func _frame_along(direction: Vector3) -> Basis:
	return Basis(Quaternion(Vector3.BACK, direction.normalized()))
