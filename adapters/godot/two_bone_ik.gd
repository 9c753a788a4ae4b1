extends "arm.gd"
## Godot's TwoBoneIK3D, from 4.6 on. With arm.gd beside this file:
##     rigproof run --subject-cmd 'godot --headless --no-header --script two_bone_ik.gd'


# ---- YOUR SOLVER: any SkeletonModifier3D that takes the hand to `target`.
func add_solver() -> Dictionary:
	var ik := TwoBoneIK3D.new()
	skeleton.add_child(ik)
	ik.setting_count = 1
	ik.set_root_bone_name(0, "UpperArm")
	ik.set_middle_bone_name(0, "Forearm")
	ik.set_end_bone_name(0, "Hand")
	ik.set_target_node(0, target.get_path())
	ik.set_pole_node(0, pole.get_path())
	# The side of the forearm that the elbow's point is on; Godot rolls it toward the pole.
	ik.set_pole_direction(0, SkeletonModifier3D.SECONDARY_DIRECTION_MINUS_Y)
	return {name = "godot-two-bone-ik"}
