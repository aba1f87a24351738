## A game's own scene, played for a moment and then held still and silent, the same way in every run.

const STOPPABLE_CLASSES: Array[String] = [
	"AudioStreamPlayer", "AudioStreamPlayer2D", "AudioStreamPlayer3D", "EarshotPlayer3D", "EarshotAmbience", "Timer"
]


static func add(path: String, tree: SceneTree) -> Node:
	seed(0)
	var scene: Node = load(path).instantiate()
	tree.root.add_child(scene)
	tree.current_scene = scene
	return scene


## Stops everything in the tree, autoloads too, except `rig` and its children.
static func freeze(tree: SceneTree, rig: Node) -> void:
	for node in tree.root.find_children("*", "", true, false):
		if node != rig and not rig.is_ancestor_of(node):
			_freeze_node(node)
	for tween in tree.get_processed_tweens():
		tween.kill()
	tree.paused = false
	Engine.time_scale = 1
	for bus in AudioServer.bus_count:
		AudioServer.set_bus_solo(bus, false)
	AudioServer.set_bus_bypass_effects(0, true)
	AudioServer.set_bus_mute(0, false)
	AudioServer.set_bus_volume_db(0, 0)
	# By name, so that the rig's scripts load without the addon.
	var earshot := Engine.get_singleton(&"Earshot")
	for method: StringName in [&"stop_all", &"stop_music", &"cut_tails"]:
		earshot.call(method)
	for property: StringName in [&"listener", &"trace_from"]:
		earshot.set(property, null)
	earshot.set(&"underwater", false)


static func _freeze_node(node: Node) -> void:
	if node.get_script():
		node.set_process(false)
		node.set_physics_process(false)
	if STOPPABLE_CLASSES.any(node.is_class):
		node.call(&"stop")
	if node is RigidBody3D:
		node.freeze = true
	if node is AnimationMixer:
		node.active = false
