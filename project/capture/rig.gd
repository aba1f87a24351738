@abstract
extends RefCounted
## What differs between the two players under test: earshot_rig.gd and stock_rig.gd.

## High enough that the loudness cap never acts.
const MAX_DB := 120.0


## Gives a node its acoustic material.
@abstract func set_material(node: Node3D, material: Dictionary) -> void


## Adds a room or a portal of the classic engine.
@abstract func add_authored_node(parent: Node3D, authored: Dictionary) -> void


## A new node with the members of AudioStreamPlayer3D. The properties are Earshot's own.
@abstract func make_player(properties: Dictionary) -> Node3D


## The stock player has nothing to do with voxels.
func add_voxels(_parent: Node3D, _piece: Dictionary) -> void:
	pass


func edit_voxels(_parent: Node, _cells: PackedByteArray) -> void:
	pass
