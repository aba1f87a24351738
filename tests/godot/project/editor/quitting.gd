extends "res://fixtures/fixture.gd"
## Quits while sounds play, the simulation traces and a large mesh is being built.


func run() -> void:
	Earshot.adopt_players = true
	room(Vector3(7, 3, 5), "plaster")
	player(noise(0.05, true), Vector3.ONE).play()
	stock_player(noise(0.05, true), Vector3.UP).play()
	Earshot.play(noise(0.05, true), Vector3.LEFT)
	var body := StaticBody3D.new()
	collider(body, SphereMesh.new().create_trimesh_shape(), Vector3(2, 0, 0))
	await frames(int(OS.get_cmdline_user_args()[1]))
	add_child(body)
	await frames(1)
	while Earshot.get_statistics().voices < 3:
		await frames(1)
	report("voices", Earshot.get_statistics().voices)
