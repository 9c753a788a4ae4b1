extends "arm.gd"
## Godot's SkeletonIK3D, with its magnet on the pole. With arm.gd beside this file:
##     rigproof run --subject-cmd 'godot --headless --no-header --script skeleton_ik.gd'


# ---- YOUR SOLVER: any SkeletonModifier3D that takes the hand to `target`.
func add_solver() -> Dictionary:
	var ik := SkeletonIK3D.new()
	ik.root_bone = "UpperArm"
	ik.tip_bone = "Hand"
	ik.target_node = target.get_path()
	ik.use_magnet = true
	ik.max_iterations = 100
	skeleton.add_child(ik)
	aimed.connect(func() -> void: ik.magnet = pole.position)
	ik.start()
	return {
		name = "godot-skeleton-ik",
		orientation = true,
		accuracy = {cm = 1.0, deg = 0.1},
		parameters = {max_iterations = ik.max_iterations},
	}
