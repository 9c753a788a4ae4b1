"""Which objects make up the character, and whether they are still as they were checked."""
import array
import hashlib
from dataclasses import dataclass
from typing import Any, Optional

import bpy

from .refusal import Refusal


def skinned_to(obj: bpy.types.Object) -> Optional[bpy.types.Object]:
    """The exporter heeds the last Armature modifier."""
    armatures = [modifier.object for modifier in obj.modifiers if modifier.type == "ARMATURE"]
    return armatures[-1] if armatures else None


def armature_of(obj: Optional[bpy.types.Object]) -> Optional[bpy.types.Object]:
    if obj is None or obj.type == "ARMATURE":
        return obj
    return skinned_to(obj) or armature_of(obj.parent)


def chosen_armature(context: bpy.types.Context) -> bpy.types.Object:
    """The active object's, or else the only one that has skin."""
    own = armature_of(context.view_layer.objects.active)
    armatures = {own} if own else {skinned_to(obj) for obj in context.view_layer.objects} - {None}
    if len(armatures) != 1:
        raise Refusal("Click on the character to check." if armatures
                      else "No mesh in this scene has an Armature modifier.")
    return armatures.pop()


def remembered_export_settings(scene: bpy.types.Scene) -> dict[str, Any]:
    """What "Remember Export Settings" in the glTF exporter has kept."""
    return dict(scene.get("glTF2ExportSettings", {}))


def exported_parts(context: bpy.types.Context,
                   armature: bpy.types.Object) -> list[bpy.types.Object]:
    """Its skin and its props. As in an export, hidden ones count unless the settings say no."""
    settings = remembered_export_settings(context.scene)
    parts = [obj for obj in context.view_layer.objects
             if obj != armature and armature_of(obj) == armature
             and (obj.visible_get() or not settings.get("use_visible"))
             and not (obj.hide_render and settings.get("use_renderable"))]
    if not any(obj.type == "MESH" for obj in parts):
        raise Refusal(f"'{armature.name}' moves no mesh that would be exported.")
    return parts


def find_object(full_name: str) -> bpy.types.Object:
    for obj in bpy.context.view_layer.objects:
        if obj.name_full == full_name:
            return obj
    raise Refusal(f"'{full_name}' is no longer in this view layer. Check again.")


def digest(*values: object) -> bytes:
    return hashlib.sha256(repr(values).encode()).digest()


def packed(items: bpy.types.bpy_prop_collection, field: str, kind: str, width: int) -> bytes:
    values = array.array(kind, [0]) * (len(items) * width)
    items.foreach_get(field, values)
    return hashlib.sha256(values).digest()


def topology_of(obj: bpy.types.Object) -> bytes:
    """While this holds, a vertex's number means the same vertex."""
    if obj.mode == "EDIT":
        obj.update_from_editmode()
    return digest(len(obj.data.vertices), packed(obj.data.loops, "vertex_index", "i", 1))


def skin_of(obj: bpy.types.Object) -> bytes:
    """All of a mesh that its mended weights depend on."""
    return digest(topology_of(obj), packed(obj.data.vertices, "co", "f", 3),
                  obj.vertex_groups.keys(), [row[:] for row in obj.matrix_basis],
                  [(modifier.type, modifier.show_viewport) for modifier in obj.modifiers
                   if modifier.type != "ARMATURE"], getattr(skinned_to(obj), "name_full", None),
                  [sorted((entry.group, entry.weight) for entry in vertex.groups)
                   for vertex in obj.data.vertices])


def skeleton_of(armature: bpy.types.Object) -> bytes:
    """Edit Mode leaves rounding errors in bones that it does not move."""
    if armature.mode == "EDIT":
        armature.update_from_editmode()
    return digest(sorted((bone.name, bone.parent.name if bone.parent else "",
                          [round(x * 1e4) for x in bone.head_local])
                         for bone in armature.data.bones))


@dataclass
class Character:
    """As it was checked. It holds full names, since an undo frees the objects themselves."""
    armature: str
    skeleton: bytes
    topologies: dict[str, bytes]
    skins: dict[str, bytes]

    @staticmethod
    def of(armature: bpy.types.Object, parts: list[bpy.types.Object]) -> "Character":
        meshes = [obj for obj in parts if obj.type == "MESH"]
        return Character(armature.name_full, skeleton_of(armature),
                         {obj.name_full: topology_of(obj) for obj in meshes},
                         {obj.name_full: skin_of(obj) for obj in meshes if skinned_to(obj)})

    def same_armature(self) -> bpy.types.Object:
        armature = find_object(self.armature)
        return unchanged(armature, skeleton_of(armature) == self.skeleton)

    def same_vertices(self, name: str) -> bpy.types.Object:
        obj = find_object(name)
        return unchanged(obj, obj.type == "MESH" and topology_of(obj) == self.topologies[name])

    def same_skins(self) -> dict[str, bpy.types.Object]:
        """One mesh may take its weights from another, so all must be as they were."""
        meshes = {name: self.same_vertices(name) for name in self.skins}
        return {name: unchanged(obj, skin_of(obj) == self.skins[name])
                for name, obj in meshes.items()}


def unchanged(obj: bpy.types.Object, is_same: bool) -> bpy.types.Object:
    if not is_same:
        raise Refusal(f"'{obj.name}' has changed since the check. Check again.")
    return obj


def require_editable(obj: bpy.types.Object) -> None:
    if obj.library or obj.data.library or obj.data.override_library:
        raise Refusal(f"'{obj.name}' is linked from another file. Open that file to change it.")
