## Draws listeners, and sources in sight of them. A path has a point for each step; one that stands has one point.
extends RefCounted

const Level := preload("res://level.gd")
const Sight := preload("res://sight.gd")

const STEP_SECONDS := 0.1
const STEP_METRES := 0.14
const EAR_METRES := 1.6
const NEAR_METRES := 0.2
## A source behind a surface is in sight where the point this far in front of it is.
const FRONT_METRES := 0.01
## Nearer than this, a walk changes the stock player's own level quickly.
const NEAREST_METRES := 1.5
const TRIES := 200


class Placement:
	var path: PackedVector3Array
	## The kind of collider that it is near, and how far in front of it. Behind it is negative.
	var collider := ""
	var height_metres := 0.0


var _level: Level
var _sight: Sight
var _random: RandomNumberGenerator


func _init(level: Level, random: RandomNumberGenerator) -> void:
	_level = level
	_sight = Sight.new(level.get_world_3d().direct_space_state)
	_random = random


func listener(points: int) -> PackedVector3Array:
	while true:
		var from := _level.to_global(_level.random_point())
		from.y = _level.ceiling_metres
		var path := _along_surface(_sight.cast(from, from + Vector3.DOWN * 50), EAR_METRES, points)
		if path and Array(path).all(_has_room_for_head):
			return path
	return []


## Null where none is found. `points` is the length of its own path.
func source(ears: PackedVector3Array, is_near: bool, points: int) -> Placement:
	for attempt in TRIES:
		var placement := _near_surface(ears, points) if is_near else _in_air(ears, points)
		if placement:
			return placement
	return null


func _has_room_for_head(point: Vector3) -> bool:
	return _level.bounds.grow(1).has_point(_level.to_local(point)) and _level.is_roomy(point, 0.3)


func _heading_across(normal: Vector3) -> Vector3:
	var level_heading := Vector3.RIGHT.rotated(Vector3.UP, _random.randf() * TAU)
	# Half of the walks run along the level's walls.
	if _random.randf() < 0.5:
		level_heading = _level.basis.x.rotated(Vector3.UP, _random.randi_range(0, 3) * PI / 2)
	return level_heading.slide(normal).normalized()


## Empty where the surface ends or something is in the way.
func _along_surface(hit: Dictionary, height_metres: float, points: int) -> PackedVector3Array:
	if not hit:
		return []
	var normal: Vector3 = hit.normal
	var step := _heading_across(normal) * STEP_METRES
	var foot: Vector3 = hit.position
	var path: PackedVector3Array = [foot + normal * height_metres]
	while path.size() < points:
		var above := foot + normal * STEP_METRES
		var next := _sight.cast(above + step, foot + step - normal * STEP_METRES / 2)
		if not next or _sight.cast(above, above + step):
			return []
		foot = next.position
		path.append(foot + normal * height_metres)
	return path


func _is_in_sight(ears: PackedVector3Array, path: PackedVector3Array) -> bool:
	if path.is_empty():
		return false
	for step in maxi(ears.size(), path.size()):
		var ear := ears[mini(step, ears.size() - 1)]
		var point := path[mini(step, path.size() - 1)]
		if ear.distance_to(point) < NEAREST_METRES or not _sight.is_clear(ear, point):
			return false
	return true


func _in_air(ears: PackedVector3Array, points: int) -> Placement:
	var placement := Placement.new()
	var start := _level.to_global(_level.random_point())
	var step := _heading_across(Vector3.UP) * STEP_METRES
	for index in points:
		placement.path.append(start + step * index)
	var is_clear := not _sight.has_surface_within(start, NEAR_METRES) and _is_in_sight(ears, placement.path)
	return placement if is_clear else null


func _near_surface(ears: PackedVector3Array, points: int) -> Placement:
	var hit := _sight.cast(ears[0], ears[0].lerp(_level.to_global(_level.random_point()), 3))
	# From a wall, half go on down to its foot.
	if hit and absf((hit.normal as Vector3).y) < 0.5 and _random.randf() < 0.5:
		var beside: Vector3 = hit.position + hit.normal * _random.randf_range(0.02, 0.5)
		hit = _sight.cast(beside, beside + Vector3.DOWN * 20)
	if not hit:
		return null
	var placement := Placement.new()
	placement.collider = (hit.collider as Node).get_meta(&"collider")
	# As many within a centimetre as beyond 4 cm.
	var metres := NEAR_METRES * 0.01 ** _random.randf()
	var is_behind := points == 1 and _random.randf() < 0.5
	var seen := _along_surface(hit, FRONT_METRES if is_behind else metres, points)
	if is_behind and not _sight.is_open_round(hit.position, hit.normal, NEAR_METRES + 0.05):
		return null
	if not _is_in_sight(ears, seen):
		return null
	placement.height_metres = -metres if is_behind else metres
	placement.path = _along_surface(hit, -metres, 1) if is_behind else seen
	return placement
