extends "res://fixtures/house.gd"
## A walk past a swinging door. With "watched", both debug tools come on in the middle of it.


func run() -> void:
	build()
	radio.play()
	kettle.play()
	var debug := EarshotDebug3D.new()
	debug.show_edges = true
	debug.show_sky_fan = true
	debug.show_escaping_rays = true
	for frame in 50:
		if frame == 24 and "watched" in OS.get_cmdline_user_args():
			add_child(debug)
			add_child(EarshotPanel.new())
		if frame > 30:
			camera.position.z -= 0.07
			door.position.x -= 0.04
		await frames(1)
	report("paths", debug.get_paths().size())
	debug.free()
	kettle.stop()
	await frames(3)
