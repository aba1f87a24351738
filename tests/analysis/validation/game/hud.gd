extends Node
## It cannot be parsed until its picture has been imported.

const DOT := preload("res://dot.svg")
