extends Node

signal asked(first: int, second: String)

var score: int = 3
var heard: Array[bool] = []
var threaded: Variant:
	set(work):
		on_thread(work)
		threaded = work
	get:
		return on_thread(threaded) if threaded else null


func on_thread(work: Callable) -> Variant:
	var thread := Thread.new()
	thread.start(work)
	return thread.wait_to_finish()


func twice(value: Vector2) -> Vector2:
	return value * 2


func later(values: Array[int]) -> int:
	await get_tree().process_frame
	return values[1]


func lambda() -> Callable:
	return func(value: int) -> int: return value + score


func use_door() -> Array:
	var door: Door = get_node("../Door")
	door.swung.connect(func(is_open: bool) -> void: heard.append(is_open))
	door.speed += 1
	var made: Door = Door.new()
	var made_speed: float = made.speed
	made.free()
	return [door.swing(), door.swing(false), heard, door.speed, made_speed, door is Node3D]
