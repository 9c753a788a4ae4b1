"""Selects a finding's vertices."""
import bpy

from .character import require_editable
from .refusal import Refusal


def select_only(mesh: bpy.types.Mesh, chosen: set[int]) -> None:
    mesh.vertices.foreach_set("select", [index in chosen for index in range(len(mesh.vertices))])
    for items in mesh.edges, mesh.polygons:
        items.foreach_set("select", [chosen.issuperset(item.vertices) for item in items])
    mesh.update()


def select(context: bpy.types.Context, vertices: dict[bpy.types.Object, set[int]]) -> int:
    """In Edit Mode, or as the mask of the mesh that is being painted. Gives how many are hidden."""
    shown = {obj: {index for index in chosen if not obj.data.vertices[index].hide}
             for obj, chosen in vertices.items() if obj.visible_get() and not obj.hide_select}
    shown = {obj: chosen for obj, chosen in shown.items() if chosen}
    if not shown:
        raise Refusal("These vertices are hidden or cannot be selected, in "
                      + ", ".join(f"'{obj.name}'" for obj in vertices) + ".")
    for obj in shown:
        require_editable(obj)
    objects = context.view_layer.objects
    is_painting = context.mode == "PAINT_WEIGHT" and list(shown) == [objects.active]
    if context.mode != "OBJECT":
        bpy.ops.object.mode_set(mode="OBJECT")
    for obj, chosen in shown.items():
        select_only(obj.data, chosen)
    if is_painting:
        objects.active.data.use_paint_mask_vertex = True
    else:
        for obj in objects:
            obj.select_set(obj in shown)
        objects.active = max(shown, key=lambda obj: len(shown[obj]))
        context.tool_settings.mesh_select_mode = (True, False, False)
    bpy.ops.object.mode_set(mode="WEIGHT_PAINT" if is_painting else "EDIT")
    return sum(map(len, vertices.values())) - sum(map(len, shown.values()))
