extends "res://fixtures/house.gd"
# A shot in a marble hall is heard from a closet. While it rings, its node is freed and the world changes.

const CHANGES: Array[String] = ["nothing", "shut before", "door shuts", "door opens", "listener leaves"]


func run() -> void:
	slab("marble", Vector3(0, -0.3, -10), Vector3(20, 0, 10))
	slab("marble", Vector3(0, 10, -10), Vector3(20, 10.3, 10))
	slab("marble", Vector3(20, 0, -10), Vector3(20.3, 10, 10))
	slab("marble", Vector3(0, 0, -10.3), Vector3(20, 10, -10))
	slab("marble", Vector3(0, 0, 10), Vector3(20, 10, 10.3))
	slab("marble", Vector3(-0.3, 0, -10), Vector3(0, 10, -1))
	slab("marble", Vector3(-0.3, 0, 1), Vector3(0, 10, 10))
	slab("marble", Vector3(-0.3, 2.5, -1), Vector3(0, 10, 1))
	slab("carpet", Vector3(-3.3, -0.3, -1.8), Vector3(0, 0, 1.8))
	slab("carpet", Vector3(-3.3, 3, -1.8), Vector3(-0.3, 3.3, 1.8))
	slab("carpet", Vector3(-3.3, 0, -1.8), Vector3(-0.3, 3, -1.5))
	slab("carpet", Vector3(-3.3, 0, 1.5), Vector3(-0.3, 3, 1.8))
	slab("carpet", Vector3(-3.6, 0, -1.8), Vector3(-3.3, 3, 1.8))
	door = slab("concrete", Vector3(-0.3, -0.1, -1.1), Vector3(0, 2.6, 1.1), AnimatableBody3D.new())
	var shut_height := door.position.y
	for change in CHANGES:
		camera.position = Vector3(-1.5, 1.5, 0)
		door.position.y = shut_height if change in ["shut before", "door opens"] else 30.0
		Earshot.cut_tails()
		await wait(0.8)
		var shot := player(noise(0.2), Vector3(12, 1.5, 3))
		shot.play()
		await wait(0.4)
		shot.free()
		if change.begins_with("door"):
			door.position.y = shut_height if change == "door shuts" else 30.0
		if change == "listener leaves":
			camera.position.x = -500
		await wait(0.35)
		await take(change, 0.4)
