@abstract
extends SceneTree
## Answers rigproof's reaches with a SkeletonModifier3D, one a frame. Extend it as two_bone_ik.gd
## does. At rest the arm lies along -Z, and its elbow bends about +X. The unit is the metre.

signal aimed  ## The bones, `target` and `pole` are in place, and the solver is about to run.

const BONES: Array[String] = ["UpperArm", "Forearm", "Hand"]
const LONGEST_LINE := 1 << 16

var skeleton := Skeleton3D.new()
var target := Marker3D.new()
var pole := Marker3D.new()
var _rotations: Array = []


## Adds the solver to `skeleton`, and returns what it declares.
@abstract func add_solver() -> Dictionary


func _initialize() -> void:
	OS.low_processor_usage_mode_sleep_usec = 0  # headless, Godot sleeps after each frame
	await process_frame
	var line := OS.read_string_from_stdin(LONGEST_LINE)
	while line:
		var request: Dictionary = JSON.parse_string(line)
		var answer: Dictionary = _hello(request) if request.op == "hello" else await _reach(request)
		answer.id = request.get("id")
		print(JSON.stringify(answer, "", false, true))
		await process_frame
		line = OS.read_string_from_stdin(LONGEST_LINE)
	quit()


func _hello(request: Dictionary) -> Dictionary:
	var parts := {}
	for part: Dictionary in request.rig.parts:
		parts[part.name] = part.get("offset_cm")
	var offsets_cm := [0.0, parts.forearm[0], parts.wrist[0] + parts.hand[0]]
	for bone in BONES.size():
		skeleton.add_bone(BONES[bone])
		skeleton.set_bone_parent(bone, bone - 1)
		skeleton.set_bone_rest(bone, Transform3D(Basis(), Vector3.FORWARD * offsets_cm[bone] / 100))
	skeleton.reset_bone_poses()
	for node: Node in [target, pole, skeleton]:
		root.add_child(node)
	return add_solver().merged({
		version = Engine.get_version_info().string, ops = ["reach"], axes = "godot",
		takes = ["pole", "start"], effectors = ["pivot"], orientation = false, limits = false,
	})


func _reach(request: Dictionary) -> Dictionary:
	var start: Array = _rotations if request.start is String else request.start.rotations
	for bone in BONES.size():
		skeleton.set_bone_pose_rotation(bone, _quaternion(start[bone]))
	target.position = _vector(request.target_cm)
	target.quaternion = _quaternion(request.get("orientation", [0, 0, 0, 1]))
	pole.position = _vector(request.pole_cm)
	aimed.emit()
	await skeleton.skeleton_updated  # a modifier's work is undone once this signal has been sent
	_rotations = range(BONES.size()).map(skeleton.get_bone_pose_rotation).map(
			func(q: Quaternion) -> Array: return [q.x, q.y, q.z, q.w])
	return {rotations = _rotations}


func _vector(v: Array) -> Vector3:
	return Vector3(v[0], v[1], v[2])


func _quaternion(q: Array) -> Quaternion:
	return Quaternion(q[0], q[1], q[2], q[3]).normalized()
