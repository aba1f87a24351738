## A generated level. Its number picks its layout and its kind of collider, and the generator all else.
extends Node3D

const Colliders := preload("res://colliders.gd")

const LAYOUTS: Array[String] = ["rooms", "street", "terrain", "hall", "yard", "corridor"]
const INDOORS: Array[String] = ["generic", "generic", "concrete", "stone", "wood", "tile", "carpet", "metal"]
const OUTDOORS: Array[String] = ["generic", "generic", "asphalt", "concrete", "dirt", "grass", "rock"]
## A source 0.2 m deep in a wall is nearer to the face that it went in by.
const WALL_METRES := 0.5
const TERRAIN_SIDE := 81

var label: String
## Where listeners stand and what sources are aimed at.
var bounds: AABB
## The floor is looked for from this height down.
var ceiling_metres := 2.0

var _random: RandomNumberGenerator
var _kind: String
var _grid: GridMap
var _solids: Array[AABB] = []


func _init(number: int, random: RandomNumberGenerator) -> void:
	_random = random
	var layout := LAYOUTS[number % LAYOUTS.size()]
	_kind = Colliders.BUILDING_KINDS[number % Colliders.BUILDING_KINDS.size()]
	var material := _pick(INDOORS if layout in ["rooms", "hall", "corridor"] else OUTDOORS)
	match layout:
		"rooms":
			_rooms(Vector3(_random.randi_range(4, 8), 3, _random.randi_range(4, 7)), 3)
			_props(6, 1.2)
		"hall":
			_rooms(Vector3(_random.randi_range(14, 30), _random.randi_range(5, 10), _random.randi_range(10, 18)), 1)
			_props(16, 3)
		"corridor":
			_rooms(Vector3(_random.randi_range(15, 25), 3, _random.randi_range(2, 4)), 2)
		"street":
			_street()
			_props(8, 2)
		"yard":
			_yard()
			_props(40, 3)
		"terrain":
			_kind = "heightmap" if number % (2 * LAYOUTS.size()) < LAYOUTS.size() else "trimesh"
			_terrain()
			_props(24, 4)
	label = "%s, %s, %s" % [layout, _kind, material]
	set_meta(&"earshot_material", material)
	rotation.y = _random.randf() * TAU


## In the level's own coordinates.
func random_point() -> Vector3:
	return bounds.position + bounds.size * Vector3(_random.randf(), _random.randf(), _random.randf())


## Physics cannot tell the inside of a closed triangle mesh from the air.
func is_roomy(global_point: Vector3, metres: float) -> bool:
	var point := to_local(global_point)
	return not _solids.any(func(solid: AABB) -> bool: return solid.grow(metres).has_point(point))


func _pick(choices: Array[String]) -> String:
	return choices[_random.randi() % choices.size()]


func _block(low: Vector3, high: Vector3, kind := _kind) -> void:
	if kind != "gridmap":
		var solid := Colliders.solid(kind, high - low)
		solid.position = (low + high) / 2
		add_child(solid)
		_solids.append(AABB(low, high - low))
		return
	if not _grid:
		_grid = Colliders.grid()
		add_child(_grid)
	_solids.append(AABB(low.floor(), high.ceil() - low.floor()))
	for x in range(floori(low.x), ceili(high.x)):
		for y in range(floori(low.y), ceili(high.y)):
			for z in range(floori(low.z), ceili(high.z)):
				_grid.set_cell_item(Vector3i(x, y, z), 0)


## Across x, with an opening a metre wide that ends at a height of 2 m.
func _wall_with_opening(x: float, size: Vector3, sill_metres: float) -> void:
	var left := _random.randi_range(0, int(size.z) - 2) + 1.0
	var far := x + WALL_METRES
	_block(Vector3(x, 0, 0), Vector3(far, size.y, left))
	_block(Vector3(x, 0, left + 1), Vector3(far, size.y, size.z + WALL_METRES))
	_block(Vector3(x, 2, left), Vector3(far, size.y, left + 1))
	if sill_metres > 0:
		_block(Vector3(x, 0, left), Vector3(far, sill_metres, left + 1))


## A roof, two sides, and a wall at the low end of x.
func _shell(low: Vector3, high: Vector3) -> void:
	var outer := AABB(low, high - low).grow(WALL_METRES)
	_block(Vector3(outer.position.x, high.y, outer.position.z), outer.end)
	_block(Vector3(outer.position.x, 0, outer.position.z), Vector3(outer.end.x, high.y, low.z))
	_block(Vector3(outer.position.x, 0, high.z), Vector3(outer.end.x, high.y, outer.end.z))
	_block(Vector3(outer.position.x, 0, low.z), Vector3(low.x, high.y, high.z))


## In a row, joined by doorways. The last has a window.
func _rooms(size: Vector3, count: int) -> void:
	bounds = AABB(Vector3.ZERO, size * Vector3(count, 1, 1))
	_block(Vector3(-1, -1, -1), Vector3(bounds.end.x + 1, 0, size.z + 1))
	_shell(Vector3.ZERO, bounds.end)
	for room in count:
		_wall_with_opening(size.x * (room + 1), size, 1 if room == count - 1 else 0)


func _ground() -> void:
	_block(Vector3(-200, -1, -200), Vector3(200, 0, 200), "box" if _kind == "gridmap" else _kind)


func _street() -> void:
	bounds = AABB(Vector3(-25, 0, -8), Vector3(50, 3, 16))
	_ground()
	for side: int in [-1, 1]:
		for x in range(-20, 25, 13):
			var near := _random.randi_range(6, 9)
			if _random.randf() < 0.7:
				var z := near if side > 0 else -near - 6
				_block(Vector3(x, 0, z), Vector3(x + _random.randi_range(6, 10), _random.randi_range(3, 7), z + 6))
	_block(Vector3(-15, 0, 3), Vector3(20, 1, 3 + WALL_METRES))
	_block(Vector3(-15, 0, -6), Vector3(20, 0.12, -4), "box")
	# A garage, open to the street.
	_shell(Vector3(-25, 0, -3), Vector3(-19, 3, 2))


func _yard() -> void:
	bounds = AABB(Vector3(-12, 0, -12), Vector3(24, 3, 24))
	_ground()
	var height := _random.randi_range(1, 4)
	_block(Vector3(-13, 0, -13), Vector3(12, height, -12))
	_block(Vector3(-13, 0, -12), Vector3(-12, height, 12))


func _terrain() -> void:
	bounds = AABB(Vector3(-30, -2, -30), Vector3(60, 6, 60))
	ceiling_metres = 20
	var hills := FastNoiseLite.new()
	hills.seed = _random.randi()
	hills.frequency = 0.02
	hills.fractal_octaves = 2
	var heights := PackedFloat32Array()
	for z in TERRAIN_SIDE:
		for x in TERRAIN_SIDE:
			heights.append(4 * hills.get_noise_2d(x, z))
	add_child(Colliders.terrain(_kind, heights, TERRAIN_SIDE))


func _props(count: int, largest_metres: float) -> void:
	var first := _random.randi()
	for index in count:
		var kind := Colliders.PROP_KINDS[(first + index) % Colliders.PROP_KINDS.size()]
		var size := Vector3.ZERO
		for axis in 3:
			size[axis] = _random.randf_range(0.7, largest_metres)
		var prop := Colliders.solid(kind, size)
		prop.position = random_point()
		prop.position.y = (size.x if kind == "sphere" else size.y) / 2
		prop.rotation.y = _random.randf() * TAU
		add_child(prop)
		_solids.append(AABB(prop.position, Vector3.ZERO).grow(0.71 * size[size.max_axis_index()]))
