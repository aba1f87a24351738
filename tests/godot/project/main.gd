extends Node3D
## Runs the script that the command line names, then quits.


func _ready() -> void:
	get_viewport().disable_3d = true
	var script: GDScript = load("res://%s.gd" % OS.get_cmdline_user_args()[0])
	var stage: Node3D = script.new()
	stage.name = "Stage"
	add_child(stage)
	await stage.call("run")
	get_tree().quit()
