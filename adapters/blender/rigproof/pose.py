"""Shows a finding's pose, and gives the artist's back.

What a pose overrides is noted on each bone or object itself, so the way back survives an undo, a
rename and a save."""
import json
from typing import Any

import bpy
from mathutils import Matrix

from .character import skinned_to
from .refusal import Refusal

NOTE, ACTION = "_rigproof_own_pose", "_rigproof_own_action"
CHANNELS = ("location", "rotation_quaternion", "rotation_euler", "rotation_axis_angle", "scale")


def owner_at(holder: Any, path: str) -> Any:
    return holder.path_resolve(path) if path else holder


def note(holder: Any, path: str, *fields: str) -> None:
    notes = json.loads(holder.get(NOTE, "[]"))
    notes += [(path, name, getattr(owner_at(holder, path), name)) for name in fields]
    holder[NOTE] = json.dumps(notes, default=list)


def override(holder: Any, path: str, **values: Any) -> None:
    note(holder, path, *values)
    for name, value in values.items():
        setattr(owner_at(holder, path), name, value)


def item(collection: str, name: str) -> str:
    return f'{collection}["{bpy.utils.escape_identifier(name)}"]'


def is_shown(scene: bpy.types.Scene) -> bool:
    return any(NOTE in obj for obj in scene.objects)


def put_back(holder: Any) -> list[str]:
    lost = []
    for path, name, value in json.loads(holder.pop(NOTE, "[]")):
        try:
            setattr(owner_at(holder, path), name, value)
        except ValueError:
            lost.append(f"{path} of '{holder.name}'")
    return lost


def restore(scene: bpy.types.Scene) -> list[str]:
    """Gives what it could not find again, having been renamed or removed."""
    lost = []
    for obj in [obj for obj in scene.objects if NOTE in obj]:
        if ACTION in obj:
            obj.animation_data_create().action = obj.pop(ACTION)
        lost += put_back(obj)
        # The action plays now, and not later over a pose that has no keys.
        bpy.context.view_layer.update()
        for own in obj.pose.bones if obj.pose else ():
            lost += put_back(own)
    return lost


def silence(armature: bpy.types.Object) -> None:
    """Nothing else may move the bones. The action's note counts as its user, so a save keeps it."""
    animation = armature.animation_data
    if animation:
        override(armature, "animation_data", use_nla=False)
        for index in range(len(animation.drivers)):
            override(armature, f"animation_data.drivers[{index}]", mute=True)
        if animation.action:
            armature[ACTION], animation.action = animation.action, None
    for own in armature.pose.bones:
        for constraint in own.constraints:
            override(own, item("constraints", constraint.name), mute=True)


def place_bones(armature: bpy.types.Object, motions: dict[str, list[float]]) -> None:
    """An exported joint has its bone's axes. A bone that was not exported follows its parent."""
    placed: dict[str, Matrix] = {}
    for own in sorted(armature.pose.bones, key=lambda own: len(own.parent_recursive)):
        bone, motion = own.bone, motions.get(own.name)
        above = {"parent_matrix": placed[bone.parent.name],
                 "parent_matrix_local": bone.parent.matrix_local} if bone.parent else {}
        basis = Matrix()
        if motion:
            due = bone.matrix_local @ Matrix([motion[row::4] for row in range(4)])
            basis = bone.convert_local_to_pose(due, bone.matrix_local, invert=True, **above)
        if bone.use_connect:
            basis.translation = (0, 0, 0)
        note(own, "", *CHANNELS)
        own.matrix_basis = basis
        placed[own.name] = bone.convert_local_to_pose(basis, bone.matrix_local, **above)


def show(scene: bpy.types.Scene, armature: bpy.types.Object, motions: dict[str, list[float]],
         shape_keys: list[tuple[bpy.types.Object, str, float]]) -> None:
    if armature.library:
        raise Refusal(f"'{armature.name}' is linked from another file, so it cannot be posed.")
    if armature.mode == "EDIT":
        raise Refusal(f"'{armature.name}' is in Edit Mode, which shows no pose.")
    if armature.animation_data and armature.animation_data.use_tweak_mode:
        raise Refusal(f"Leave the NLA's tweak mode on '{armature.name}' first.")
    restore(scene)
    override(armature, "data", pose_position="POSE")
    silence(armature)
    place_bones(armature, motions)
    for obj in (obj for obj in scene.objects if skinned_to(obj) == armature):
        for modifier in (modifier for modifier in obj.modifiers if modifier.type == "ARMATURE"):
            override(obj, item("modifiers", modifier.name), show_viewport=True,
                     show_in_editmode=True, show_on_cage=True)
    for obj, key, value in shape_keys:
        if obj.data.shape_keys and key in obj.data.shape_keys.key_blocks:
            override(obj, item("data.shape_keys.key_blocks", key), value=value)
