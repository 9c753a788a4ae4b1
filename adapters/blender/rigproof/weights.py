"""Writes mended weights to vertex groups: all of them, or none."""
import bpy

from .character import require_editable
from .check import LEAST_WEIGHT
from .glb import Weights, normalised
from .refusal import Refusal

Edit = tuple[int, str, float]  # a vertex, a group, and its weight there


def plan(obj: bpy.types.Object, bones: bpy.types.bpy_prop_collection,
         mended: dict[int, Weights]) -> list[Edit]:
    """The exporter hangs a vertex that has no weight on a bone of its own, which Blender lacks."""
    require_editable(obj)
    if obj.data.users - obj.data.use_fake_user > 1:
        raise Refusal(f"Another object shares the mesh of '{obj.name}', and would change too. Make "
                      "it a single user, and check again.")
    names = obj.vertex_groups.keys()
    edits = []
    for vertex, weights in mended.items():
        old = {names[entry.group]: entry.weight for entry in obj.data.vertices[vertex].groups
               if entry.group < len(names) and names[entry.group] in bones}
        new = normalised({bone: weight for bone, weight in weights.items() if bone in bones})
        edits += [(vertex, bone, new.get(bone, 0)) for bone in sorted({*old, *new})
                  if abs(old.get(bone, 0) - new.get(bone, 0)) > LEAST_WEIGHT]
    locked = {bone for _, bone, _ in edits if bone in names and obj.vertex_groups[bone].lock_weight}
    if locked:
        raise Refusal(f"Unlock these vertex groups of '{obj.name}': {', '.join(sorted(locked))}.")
    idle = {bone for _, bone, weight in edits if weight and not bones[bone].use_deform}
    if idle:
        raise Refusal("The mended weights need these bones, which are not set to deform: "
                      f"{', '.join(sorted(idle))}. Turn on their Deform option.")
    return edits


def apply(context: bpy.types.Context, armature: bpy.types.Object,
          mended: dict[bpy.types.Object, dict[int, Weights]]) -> None:
    """It leaves Edit Mode, whose undo steps hold only the meshes that are being edited."""
    plans = {obj: plan(obj, armature.data.bones, weights) for obj, weights in mended.items()}
    if context.mode == "EDIT_MESH":
        bpy.ops.object.mode_set(mode="OBJECT")
    for obj, edits in plans.items():
        groups, active = obj.vertex_groups, obj.vertex_groups.active_index
        for vertex, bone, weight in edits:
            if weight:
                (groups.get(bone) or groups.new(name=bone)).add([vertex], weight, "REPLACE")
            else:
                groups[bone].remove([vertex])
        groups.active_index = active
        obj.data.update()
