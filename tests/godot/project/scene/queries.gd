extends "res://fixtures/fixture.gd"


func plain(answer: Dictionary) -> Dictionary:
	for key: String in answer:
		if answer[key] is Vector3:
			answer[key] = [answer[key].x, answer[key].y, answer[key].z]
	return answer


func run() -> void:
	report("open", plain(Earshot.query_path(Vector3(0, 0, -10), Vector3.ZERO)))
	var screen := box(StaticBody3D.new(), Vector3(0, -47, -5), Vector3(200, 100, 0.01))
	screen.set_meta(&"earshot_material", material(1.0))
	report("screened", plain(Earshot.query_path(Vector3(0, 0, -10), Vector3.ZERO)))
	screen.free()
	room(Vector3(8, 4, 6), material(0.2))
	await wait(1.0)
	report("room", plain(Earshot.query_room()))
	report("reverberant", plain(Earshot.query_path(Vector3(3, 0.5, 1), Vector3(-2, 0, -1), true)))
