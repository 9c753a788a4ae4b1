"""Exports the character, and traces each exported vertex back to the one that the artist edits.

This runs in a second Blender, on a copy of the file, since the exporter changes the mode, the frame
and the pose. The exporter splits and reorders vertices, so each carries its number and its place
through the export as attributes."""
import json
from pathlib import Path
from typing import Any, Optional

import bpy
from mathutils import Vector, kdtree

from . import pose
from .character import find_object, remembered_export_settings, skinned_to
from .glb import Glb

NUMBER, PLACE = "_RIGPROOF_NUMBER", "_RIGPROOF_PLACE"

# The artist's settings that bear on skin, bones and clips. The rest choose objects, materials or
# compression, or would take the bones from their rest.
HEEDED = ("export_apply", "export_skins", "export_all_influences", "export_influence_nb",
          "export_def_bones", "export_hierarchy_flatten_bones", "export_leaf_bone",
          "export_normals", "export_texcoords", "export_morph", "export_anim", "export_frame",
          "export_force_sampling", "export_sampling", "export_nla_strips", "export_optimize_anim",
          "export_reset_pose_bones", "export_bake_animation", "export_merge_animation",
          "export_negative_frame")


def tag(mesh: bpy.types.Mesh) -> None:
    """Numbers start at 1, since a modifier gives 0 to a vertex that it makes from nothing."""
    if NUMBER in mesh.attributes:
        return
    places = [x for vertex in mesh.vertices for x in vertex.co]
    mesh.attributes.new(NUMBER, "FLOAT", "POINT").data.foreach_set(
        "value", range(1, len(mesh.vertices) + 1))
    mesh.attributes.new(PLACE, "FLOAT_VECTOR", "POINT").data.foreach_set("vector", places)


def read_tag(glb: Glb, primitive: Any, name: str) -> list[tuple[Any, ...]]:
    """Blender 3.4 puts a further underscore before the name."""
    return next((glb.read(accessor) for key, accessor in primitive["attributes"].items()
                 if key.endswith(name)), [])


def sources_of(glb: Glb, node: int, mesh: bpy.types.Mesh) -> list[list[Optional[int]]]:
    """For each primitive's vertices: the one that each copies, or the nearest if it is a blend."""
    places = [vertex.co.copy() for vertex in mesh.vertices]
    tree = kdtree.KDTree(len(places))
    for index, place in enumerate(places):
        tree.insert(place, index)
    tree.balance()

    def source(number: float, place: Vector) -> Optional[int]:
        index = round(number) - 1
        if not 0 <= index < len(places):
            return None
        _, nearest, distance = tree.find(place)
        return index if (places[index] - place).length <= distance * 1.001 + 1e-7 else int(nearest)

    return [[source(number, Vector(place)) for (number,), place
             in zip(read_tag(glb, primitive, NUMBER), read_tag(glb, primitive, PLACE))]
            for primitive in glb.mesh(node)["primitives"]]


def originals_of(glb: Glb, node: int, obj: bpy.types.Object) -> list[list[Optional[int]]]:
    """The same, but None for a Mirror modifier's images, whose weights are on the other side."""
    sources = sources_of(glb, node, obj.data)
    if not any(modifier.type == "MIRROR" for modifier in obj.modifiers):
        return sources
    gaps = [[(obj.matrix_world @ obj.data.vertices[source or 0].co - Vector((x, -z, y))).length
             for source, (x, y, z) in zip(row, glb.read(primitive["attributes"]["POSITION"]))]
            for row, primitive in zip(sources, glb.mesh(node)["primitives"])]
    least: dict[Optional[int], float] = {}
    for row, gap_row in zip(sources, gaps):
        for source, gap in zip(row, gap_row):
            least[source] = min(gap, least.get(source, gap))
    return [[source if gap == least[source] else None for source, gap in zip(row, gap_row)]
            for row, gap_row in zip(sources, gaps)]


def gather(objects: list[bpy.types.Object]) -> None:
    """Into the active collection, alone. The rest stay in the scene, for constraints to aim at."""
    collection = bpy.data.collections.new("rigproof")
    bpy.context.scene.collection.children.link(collection)
    for obj in objects:
        collection.objects.link(obj)
        obj.hide_viewport = False
    layer = bpy.context.view_layer
    layer.active_layer_collection = layer.layer_collection.children[collection.name]


def export(path: Path, settings: dict[str, Any],
           meshes: list[bpy.types.Object]) -> tuple[Glb, dict[int, bpy.types.Object]]:
    """Gives the file, and the object of each of its nodes that shows one of the meshes."""
    bpy.ops.export_scene.gltf(filepath=str(path), export_format="GLB", export_attributes=True,
                              export_materials="PLACEHOLDER", use_active_scene=True,
                              use_active_collection=True, **settings)
    glb, by_name = Glb(path), {obj.name: obj for obj in meshes}
    return glb, {index: by_name[node["name"]] for index, node in enumerate(glb.nodes)
                 if "mesh" in node and node.get("name") in by_name}


def paints_weights(modifier: bpy.types.Modifier) -> bool:
    return bool(modifier.type.startswith("VERTEX_WEIGHT") or modifier.type == "DATA_TRANSFER"
                and modifier.use_vert_data and "VGROUP_WEIGHTS" in modifier.data_types_verts)


def has_idle_controls(armature: bpy.types.Object, meshes: list[bpy.types.Object]) -> bool:
    """The exporter skins by a bone that does not deform, if it has a vertex group."""
    controls = {bone.name for bone in armature.data.bones if not bone.use_deform}
    return bool(controls) and all(controls.isdisjoint(obj.vertex_groups.keys()) for obj in meshes)


def main(folder: Path) -> None:
    """Reads request.json, whose first object is the armature. Writes the model, maybe a cage to
    mend in its place, and trace.json."""
    request = json.loads((folder / "request.json").read_text("utf-8"))
    if bpy.context.mode != "OBJECT":
        bpy.ops.object.mode_set(mode="OBJECT")
    pose.restore(bpy.context.scene)
    objects = [find_object(name) for name in request["objects"]]
    meshes = [obj for obj in objects if obj.type == "MESH"]
    gather(objects)
    for obj in meshes:
        if obj.data.library or obj.data.override_library:
            obj.data = obj.data.copy()
        tag(obj.data)
    modifiers = [modifier for obj in meshes for modifier in obj.modifiers
                 if modifier.show_viewport and modifier.type != "ARMATURE"]
    known = bpy.ops.export_scene.gltf.get_rna_type().properties
    remembered = remembered_export_settings(bpy.context.scene)
    settings = {key: bool(value) if known[key].type == "BOOLEAN" else value
                for key, value in remembered.items() if key in known and key.startswith(HEEDED)}
    if not remembered:
        settings["export_apply"] = bool(modifiers)
    applied = modifiers if settings.get("export_apply") else []

    glb, nodes = export(folder / request["model"], settings, meshes)
    trace = {"sources": {node: [obj.name_full, sources_of(glb, node, obj.data)]
                         for node, obj in nodes.items()},
             "painted_by": {modifier.id_data.name_full: modifier.name
                            for modifier in applied if paints_weights(modifier)},
             "cage": request["model"]}
    # Weights can only go back to the vertices that the artist has, and to bones that deform.
    reshaping = [modifier for modifier in applied if modifier.type != "MIRROR"]
    drops_controls = not settings.get("export_def_bones") and has_idle_controls(objects[0], meshes)
    if reshaping or drops_controls:
        if drops_controls:
            settings["export_def_bones"] = True
        for modifier in reshaping:
            modifier.show_viewport = False
        trace["cage"] = "cage-" + request["model"]
        glb, nodes = export(folder / trace["cage"], settings, meshes)
    trace["originals"] = {node: [obj.name_full, originals_of(glb, node, obj)]
                          for node, obj in nodes.items()
                          if skinned_to(obj) and "skin" in glb.nodes[node]}
    (folder / "trace.json").write_text(json.dumps(trace), "utf-8")
