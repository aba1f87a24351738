extends Node3D
## Runs the script that the command line names, prints its facts, and quits.


func _ready() -> void:
	var script: GDScript = load("res://scripts/%s.gd" % OS.get_cmdline_user_args()[0])
	var task: Node3D = script.new()
	add_child(task)
	await task.call("run")
	print("FACTS ", JSON.stringify(task.get("facts"), "", false))
	get_tree().quit()
