extends Node3D

@export var speed := 1.0
