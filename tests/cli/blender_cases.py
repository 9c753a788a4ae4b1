"""The cases of test_blender.py. Each runs in a Blender of its own, beside figure.glb."""
import json
import re
import sys
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import MagicMock

import bmesh
import bpy

sys.path.append(str(Path(__file__).parent))
from blender_scenes import (activate, edit, farthest_cm, import_body, move_weight,  # noqa: E402
                            pose_state, positions, scene_state, selected, verdict_of_export,
                            weights)

buttons = bpy.ops.rigproof


def press(button, **options):
    """With an undo step, as from the panel."""
    assert button("EXEC_DEFAULT", True, **options) == {"FINISHED"}


def refusal(button, **options):
    """The message of a button that must change nothing."""
    before = scene_state()
    try:
        button(**options)
    except RuntimeError as error:
        assert scene_state() == before
        return str(error)
    raise AssertionError("it did not refuse")


def check():
    before = scene_state()
    buttons.check()
    assert scene_state() == before
    return sys.modules["rigproof.operators"].state.result


def panel():
    """The panel's words, and the buttons that it offers. Blender vets the icons' names."""
    layout = MagicMock()
    context = SimpleNamespace(scene=bpy.context.scene, preferences=bpy.context.preferences,
                              region=SimpleNamespace(width=280))
    bpy.types.RIGPROOF_PT_findings.draw(SimpleNamespace(layout=layout), context)
    icons = bpy.types.UILayout.bl_rna.functions["label"].parameters["icon"].enum_items
    assert all(options.get("icon", "NONE") in icons for _, _, options in layout.mock_calls)
    return (" ".join(options["text"] for _, _, options in layout.mock_calls if "text" in options),
            {words[0].split(".")[1] for name, words, _ in layout.mock_calls
             if name.endswith("operator")})


def plant(body, side="l"):
    return move_weight(body, "ring_", f"_{side}", f"hand_{side}")


def changed(before, after):
    return {index for index, (old, new) in enumerate(zip(before, after)) if old != new}


def case_a_fault_is_found_shown_mended_and_undone():
    rig, body = import_body()
    sound = body.copy()
    sound.data = body.data.copy()
    planted = plant(body)
    body.vertex_groups.new(name="mask").add(list(planted), 0.25, "REPLACE")
    faulty, name = weights(body), body.name
    assert verdict_of_export() == "fail"

    result = check()
    words, offered = panel()
    assert result.verdict == "fail" and "Error: left ring finger" in words
    assert result.findings[0].message in words and not re.search(r"\.glb|vertex \d", words)
    assert offered == {"check", "select", "show_pose", "apply_weights"}

    press(buttons.select, finding=0)
    assert bpy.context.mode == "EDIT_MESH"
    assert selected(body) <= planted and len(selected(body)) > len(planted) / 4
    activate(body)
    own = pose_state(rig)
    press(buttons.show_pose, finding=0)
    assert "restore_pose" in panel()[1]
    bpy.context.collection.objects.link(sound)
    due = positions(sound)
    bpy.data.objects.remove(sound)
    assert farthest_cm(positions(body), due) > 8

    bpy.ops.ed.undo_push()
    press(buttons.apply_weights)
    mended = weights(body)
    assert farthest_cm(positions(body), due) < 2.5
    assert changed(faulty, mended) <= set(result.mend.weights[name])
    assert all(mended[index]["mask"] == 0.25 for index in planted)
    assert "changed since the check" in refusal(buttons.apply_weights)
    bpy.ops.ed.undo()
    assert weights(bpy.data.objects[name]) == faulty

    # From Edit Mode too, it is one step.
    press(buttons.select, finding=0)
    press(buttons.apply_weights)
    bpy.ops.ed.undo()
    assert weights(bpy.data.objects[name]) == faulty
    bpy.ops.ed.redo()
    body = bpy.data.objects[name]
    assert weights(body) == mended
    press(buttons.restore_pose)
    assert pose_state(body.parent) == own
    assert verdict_of_export() == "pass"
    assert check().verdict == "pass" and panel()[1] == {"check"}


def case_a_crowded_scene_maps_back_exactly():
    stranger, strangers_body = import_body()
    plant(strangers_body, "r")
    rig, body = import_body()
    rig.name, body.name = 'Héro "骨" $(x)', "ring_03_l"
    planted = plant(body)
    rig.data.bones["ring_02_l"].name = '薬指 "2" \\ l'
    # Flat faces and a second material split every vertex; and a shape key, and a moved origin.
    for _ in range(2):
        body.data.materials.append(bpy.data.materials.new("skin"))
    for face in body.data.polygons:
        face.use_smooth, face.material_index = False, len(body.data.materials) - 1 - face.index % 2
    body.shape_key_add()
    body.shape_key_add(name="breath", from_mix=False).data[0].co.z += 0.001
    activate(body)
    bpy.ops.object.origin_set(type="ORIGIN_GEOMETRY")
    # In centimetres, turned and away from the origin.
    rig.scale = (100, 100, 100)
    activate(rig)
    body.select_set(True)
    bpy.ops.object.transform_apply(location=False, rotation=False)
    rig.scale, rig.location = (0.01, 0.01, 0.01), (3, 1, 0)
    rig.rotation_mode, rig.rotation_euler = "XYZ", (0, 0, 1)
    bpy.ops.mesh.primitive_cube_add(size=2, location=(0, 0, 0))
    prop = bpy.context.object
    prop.parent, prop.parent_type, prop.parent_bone = rig, "BONE", "hand_r"
    prop.hide_set(True)
    # Controls that lie on the dead finger's bones, and must get none of its weight.
    activate(rig, "EDIT")
    parent = rig.data.edit_bones["hand_l"]
    for bone in [bone for bone in parent.children_recursive if bone.name[0] in "r薬"]:
        control = rig.data.edit_bones.new(f"f_ring.0{len(bone.parent_recursive)}.L")
        control.head, control.tail, control.use_deform = bone.head, bone.tail, False
        control.parent, parent = parent, control
    activate(rig)
    # An IK arm, a driven finger and a pose that no key holds.
    ik = rig.pose.bones["lowerarm_l"].constraints.new("IK")
    ik.target, ik.chain_count = stranger, 2
    finger = rig.pose.bones["ring_01_l"]
    finger.rotation_mode = "XYZ"
    finger.driver_add("rotation_euler", 0).driver.expression = "0.1"
    rig.pose.bones["index_01_r"].keyframe_insert("rotation_quaternion", frame=1)
    bpy.context.scene.frame_set(7)
    rig.pose.bones["index_01_r"].rotation_quaternion = (0.96, 0.28, 0, 0)
    activate(rig, "POSE")
    bpy.context.view_layer.update()
    own, theirs = pose_state(rig), weights(strangers_body)
    shown = [bone.matrix.copy() for bone in rig.pose.bones]

    [finding] = [finding for finding in check().findings if finding.severity == "error"]
    assert finding.where == "left ring finger" and list(finding.vertices) == [body.name]
    assert finding.vertices[body.name] <= planted
    press(buttons.show_pose, finding=0)
    press(buttons.show_pose, finding=0)
    bpy.context.view_layer.update()
    for bone in rig.pose.bones:
        motion = bone.bone.matrix_local.inverted() @ bone.matrix
        assert max(abs(motion[i % 4][i // 4] - x)
                   for i, x in enumerate(finding.bones[bone.name])) < 1e-3, bone.name
    activate(body, "WEIGHT_PAINT")
    press(buttons.select, finding=0)
    assert bpy.context.mode == "PAINT_WEIGHT" and selected(body) == finding.vertices[body.name]
    press(buttons.apply_weights)
    assert weights(strangers_body) == theirs
    assert [finding for finding in check().findings if finding.severity == "error"] == []
    press(buttons.restore_pose)
    bpy.context.view_layer.update()
    assert pose_state(rig) == own and [bone.matrix for bone in rig.pose.bones] == shown


def case_mirror_and_subdivision_are_mended_on_the_cage():
    rig, body = import_body()
    edit(body, lambda mesh: bmesh.ops.bisect_plane(
        mesh, geom=[*mesh.verts, *mesh.edges, *mesh.faces], dist=1e-5, plane_no=(1, 0, 0),
        clear_inner=True))
    body.modifiers.clear()
    body.modifiers.new("Mirror", "MIRROR")
    body.modifiers.new("Armature", "ARMATURE").object = rig
    body.modifiers.new("Subdivision", "SUBSURF").levels = 1
    planted = plant(body)
    activate(body, "EDIT")
    errors = [finding for finding in check().findings if finding.severity == "error"]
    assert {finding.where for finding in errors} == {"left ring finger", "right ring finger"}
    assert all(finding.vertices[body.name] <= planted for finding in errors)
    press(buttons.apply_weights)
    assert not any(name.endswith("_r") for index in planted for name in weights(body)[index])
    assert verdict_of_export(export_apply=True) == "pass"


def case_what_cannot_be_done_changes_nothing():
    rig, body = import_body()
    plant(body)
    assert "Check the character first" in refusal(buttons.apply_weights)
    check()
    assert "no such finding" in refusal(buttons.select, finding=99)
    for owner, field, value, button, words in (
            (body.vertex_groups["hand_l"], "lock_weight", True, buttons.apply_weights, "hand_l"),
            (rig.data.bones["ring_02_l"], "use_deform", False, buttons.apply_weights, "ring_02_l"),
            (body.vertex_groups["hand_r"], "name", "paw", buttons.apply_weights, "changed since"),
            (body, "name", "other", buttons.select, "no longer"),
            (body, "hide_select", True, buttons.select, "hidden")):
        kept = getattr(owner, field)
        setattr(owner, field, value)
        assert words in refusal(button), field
        setattr(owner, field, kept)
    body.data.vertices[0].co *= 2
    assert "changed since" in refusal(buttons.apply_weights)
    body.data.vertices[0].co /= 2
    twin = body.copy()
    assert "single user" in refusal(buttons.apply_weights)
    bpy.data.objects.remove(twin)
    activate(rig, "EDIT")
    assert "Edit Mode" in refusal(buttons.show_pose)
    # Painting leaves the findings' vertices as they were. An edit that is under way counts too.
    activate(body)
    body.vertex_groups["hand_l"].add([0], 0.5, "REPLACE")
    assert "changed since" in refusal(buttons.apply_weights)
    press(buttons.select, finding=0)
    bpy.ops.mesh.delete()
    assert "changed since" in refusal(buttons.select)


def case_a_linked_character_is_checked_but_not_changed():
    rig, body = import_body()
    planted, library = plant(body), str(Path("library.blend").absolute())
    bpy.ops.wm.save_as_mainfile(filepath=library, copy=True)
    bpy.data.batch_remove([rig, body])
    with bpy.data.libraries.load(library, link=True) as (found, linked):
        linked.objects = found.objects
    for obj in linked.objects:
        bpy.context.scene.collection.objects.link(obj)
    bpy.context.view_layer.update()
    [vertices] = check().findings[0].vertices.values()
    assert vertices <= planted
    for button in buttons.select, buttons.show_pose, buttons.apply_weights:
        assert "linked from another file" in refusal(button)


def case_trouble_is_told():
    assert "Armature modifier" in refusal(buttons.check)
    rig, body = import_body()
    preferences = bpy.context.preferences.addons["rigproof"].preferences
    preferences.program = "/no/rigproof"
    assert "no program at /no/rigproof" in refusal(buttons.check)
    assert "Preferences" in panel()[0]
    preferences.program = "/bin/true"
    assert "Is it rigproof?" in refusal(buttons.check)
    preferences.program = ""
    body.modifiers[0].object = None
    assert "has no skinned mesh" in refusal(buttons.check)
    body.modifiers[0].object = rig
    activate(rig, "EDIT")
    for bone in [bone for bone in rig.data.edit_bones if bone.name.endswith(("_l", "_r"))]:
        rig.data.edit_bones.remove(bone)
    activate(body)
    body.vertex_groups.clear()
    root = body.vertex_groups.new(name=rig.data.bones[0].name)
    root.add(range(len(body.data.vertices)), 1, "ADD")
    assert check().verdict == "inconclusive" and "cannot be judged" in panel()[0]
    import_body()
    bpy.context.view_layer.objects.active = None
    assert "Click on the character" in refusal(buttons.check)


def case_the_projects_settings_hold_and_its_folder_stays_clean():
    rig, body = import_body()
    plant(body)
    project = Path("a project's folder").absolute()
    (project / "art").mkdir(parents=True)
    bpy.ops.wm.save_as_mainfile(filepath=str(project / "art/hero.blend"))
    config = project / "rigproof.json"
    config.write_text('{"lax": 1}')
    assert "unknown key 'lax'" in refusal(buttons.check)
    config.write_text(json.dumps({"skip": ["skin.lint", "skin.ownership"], "bodies": ["models"],
                                  "subject_cmd": "touch started"}))
    assert check().verdict != "fail"
    config.unlink()
    assert sorted(path.name for path in project.rglob("*")) == ["art", "hero.blend"]
    assert not list(Path(bpy.app.tempdir).glob("rigproof*"))

    # A faint fifth weight, on a far bone, is exported only if the artist's settings keep it.
    bpy.data.objects.remove(body)
    rig, body = import_body()
    tip = [index for index, own in enumerate(weights(body)) if own.get("index_03_l", 0) > 0.9]
    for name, weight in {"index_03_l": 1, "index_02_l": 0.3, "index_01_l": 0.3, "hand_l": 0.3,
                         "hand_r": 0.29}.items():
        body.vertex_groups[name].add(tip, weight, "REPLACE")
    assert not any("hand_r" in finding.message for finding in check().findings)
    bpy.context.scene["glTF2ExportSettings"] = {"export_all_influences": True,
                                                "export_format": "GLTF_SEPARATE"}
    assert any("hand_r" in finding.message for finding in check().findings)
    bpy.ops.wm.open_mainfile(filepath=bpy.data.filepath)
    assert panel()[1] == {"check"}


def main(add_on, case):
    bpy.ops.preferences.addon_install(filepath=add_on)
    bpy.ops.preferences.addon_enable(module="rigproof")
    for obj in bpy.data.objects:
        bpy.data.objects.remove(obj)
    globals()[f"case_{case}"]()
    bpy.ops.preferences.addon_disable(module="rigproof")
    print(case, "passed")


main(*sys.argv[-2:])
