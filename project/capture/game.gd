extends Node3D
## Stands in for a game that plays sound events, for the checks that measure them.

const Json := preload("json.gd")

const WALKING_METRES_PER_SECOND := 1.5
const LAP_RADIUS := 0.6

var _walkers: Dictionary[EarshotFootsteps3D, Vector3] = {}
var _loops: Array[int] = []
var _seconds := 0.0
var _counts := {}


func _init() -> void:
	process_mode = Node.PROCESS_MODE_PAUSABLE
	Earshot.event_played.connect(_count)
	clear()


func _physics_process(delta: float) -> void:
	_seconds += delta
	var angle := _seconds * WALKING_METRES_PER_SECOND / LAP_RADIUS
	for walker in _walkers:
		walker.position = _walkers[walker] + Vector3(sin(angle), 0, cos(angle)) * LAP_RADIUS


func _process(_delta: float) -> void:
	var statistics := Earshot.get_statistics()
	var total := 0
	for kind: String in statistics.sounding:
		total += statistics.sounding[kind]
		_counts.most[kind] = maxi(_counts.most.get(kind, 0), statistics.sounding[kind])
	_counts.mostInPool = maxi(_counts.mostInPool, total)
	_counts.mostResting = maxi(_counts.mostResting, statistics.resting)


func call_earshot(method: String, values: Array) -> void:
	Earshot.callv(method, values)


func emit(event: String, at: Array, circumstances: Dictionary) -> void:
	_loops.append(Earshot.emit(event, to_global(Json.vector(at)), circumstances))


func walk(body: String, round_point: Array) -> void:
	var walker := EarshotFootsteps3D.new()
	walker.body = body
	_walkers[walker] = Json.vector(round_point)
	walker.position = _walkers[walker]
	add_child(walker)


func slow(time_scale: float) -> void:
	Engine.time_scale = time_scale


func pause(is_paused: bool) -> void:
	get_tree().paused = is_paused


## Prints what has been counted since the last time.
func report() -> void:
	print("Voice counts: ", JSON.stringify(_counts))


func clear() -> void:
	for walker in _walkers:
		walker.free()
	for id in _loops:
		Earshot.stop(id)
	_walkers.clear()
	_loops.clear()
	_counts = {"played": {}, "most": {}, "mostInPool": 0, "mostResting": 0}


func _count(_id: int, _event: StringName, row: String, _position: Vector3) -> void:
	_counts.played[row] = _counts.played.get(row, 0) + 1
