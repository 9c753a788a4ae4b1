"""Builds and measures scenes inside Blender, sharing no code with the add-on."""
import json
import subprocess

import bmesh
import bpy
import numpy as np


def import_body(path="figure.glb"):
    """Gives its armature and its largest mesh, welded as an artist's is."""
    # Blender 3.4's importer uses a name that Debian's numpy has dropped. Its exporter does not.
    vars(np).setdefault("bool", bool)
    known = set(bpy.data.objects)
    bpy.ops.import_scene.gltf(filepath=path, merge_vertices=True)
    new = [obj for obj in bpy.data.objects if obj not in known]
    rig = next(obj for obj in new if obj.type == "ARMATURE")
    body = max((obj for obj in new if obj.type == "MESH" and obj.vertex_groups),
               key=lambda obj: len(obj.data.vertices))
    activate(body)
    return rig, body


def activate(obj, mode="OBJECT"):
    if bpy.context.mode != "OBJECT":
        bpy.ops.object.mode_set(mode="OBJECT")
    for other in bpy.context.view_layer.objects:
        other.select_set(other == obj)
    bpy.context.view_layer.objects.active = obj
    bpy.ops.object.mode_set(mode=mode)


def weights(obj):
    obj.update_from_editmode()
    names = obj.vertex_groups.keys()
    return [{names[entry.group]: entry.weight for entry in vertex.groups}
            for vertex in obj.data.vertices]


def move_weight(obj, prefix, suffix, onto):
    """Gives the vertices that it changes."""
    changed = set()
    for index, own in enumerate(weights(obj)):
        for name, weight in own.items():
            if name.startswith(prefix) and name.endswith(suffix) and weight > 0:
                obj.vertex_groups[name].remove([index])
                obj.vertex_groups[onto].add([index], weight, "ADD")
                changed.add(index)
    return changed


def edit(obj, change):
    mesh = bmesh.new()
    mesh.from_mesh(obj.data)
    change(mesh)
    mesh.to_mesh(obj.data)
    mesh.free()


def selected(obj):
    obj.update_from_editmode()
    return {vertex.index for vertex in obj.data.vertices if vertex.select}


def positions(obj):
    """In the world, as the viewport shows them."""
    shown = obj.evaluated_get(bpy.context.evaluated_depsgraph_get())
    points = np.array([shown.matrix_world @ vertex.co for vertex in shown.to_mesh().vertices])
    shown.to_mesh_clear()
    return points


def farthest_cm(first, second):
    return 100 * np.linalg.norm(first - second, axis=1).max()


def pose_state(rig):
    animation = rig.animation_data
    return ([(bone.name, bone.location[:], bone.rotation_quaternion[:], bone.rotation_euler[:],
              bone.scale[:], [each.mute for each in bone.constraints], list(bone.keys()))
             for bone in rig.pose.bones], rig.data.pose_position,
            animation and (animation.action and animation.action.name, animation.use_nla,
                           [driver.mute for driver in animation.drivers]))


def scene_state():
    context = bpy.context
    return (context.mode, context.view_layer.objects.active, context.scene.frame_current,
            bpy.data.filepath, bpy.data.collections.keys(), bpy.data.meshes.keys(),
            [(obj.name, obj.select_get(), obj.hide_get(), list(obj.keys()),
              [modifier.show_viewport for modifier in obj.modifiers],
              (weights(obj), selected(obj), obj.data.attributes.keys()) if obj.type == "MESH"
              else pose_state(obj) if obj.pose else None) for obj in context.view_layer.objects])


def verdict_of_export(**options):
    bpy.ops.export_scene.gltf(filepath="export.glb", **options)
    done = subprocess.run(["rigproof", "run", "export.glb", "--json", "--jobs", "1"],
                          capture_output=True)
    return json.loads(done.stdout)["verdict"]
