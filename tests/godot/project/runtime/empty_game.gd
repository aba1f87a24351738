extends "res://fixtures/fixture.gd"
## A game that gives Earshot nothing to work with. The command line says what it does have.


func run() -> void:
	var has := OS.get_cmdline_user_args()
	Earshot.warn_if_empty = true
	Earshot.adopt_players = "adoption" in has
	Earshot.visual_meshes = "meshes" in has
	var flat := AudioStreamPlayer.new()
	add_child(flat)
	if "stock" in has:
		var node := stock_player(tone(500), Vector3.ONE)
		node.set_meta(&"earshot_adopt", "opted-out" not in has)
		if Earshot.adopt_players and "opted-out" not in has:
			node.play()
			while not Earshot.get_statistics().is_ready:
				await frames(1)
	await wait(6.0)
