"""The sidebar panel, and the preferences."""
import textwrap
from typing import Any

import bpy

from . import pose
from .check import Finding, Mend
from .operators import ApplyWeights, Cancel, Check, RestorePose, Select, ShowPose, state

SEVERITY_ICONS = {"error": "CANCEL", "warning": "ERROR", "note": "INFO"}
VERDICTS = {"pass": ("passes", "CHECKMARK"), "waived": ("passes, with waivers", "CHECKMARK"),
            "fail": ("fails", "CANCEL"), "inconclusive": ("cannot be judged", "QUESTION")}
# A label does not wrap. These are at an interface scale of 1.
LETTER_PX, MARGINS_PX = 6, 60

PROGRAM: Any = bpy.props.StringProperty(name="Program", subtype="FILE_PATH",
                                        description="Where rigproof is, if it is not on PATH")


class Preferences(bpy.types.AddonPreferences):
    bl_idname = __package__
    program: PROGRAM

    def draw(self, _: bpy.types.Context) -> None:
        self.layout.prop(self, "program")


def paragraph(layout: bpy.types.UILayout, text: str, letters: int) -> None:
    column = layout.column(align=True)
    column.scale_y = 0.75
    for line in textwrap.wrap(text, letters):
        column.label(text=line, translate=False)


def draw_finding(box: bpy.types.UILayout, number: int, finding: Finding, letters: int) -> None:
    box.label(text=f"{finding.severity.capitalize()}: {finding.where}",
              icon=SEVERITY_ICONS[finding.severity], translate=False)
    paragraph(box, finding.message, letters)
    paragraph(box, f"Fix: {finding.fix}", letters)
    if finding.vertices:
        row = box.row(align=True)
        row.operator(Select.bl_idname, icon="VERTEXSEL").finding = number
        row.operator(ShowPose.bl_idname, icon="POSE_HLT").finding = number


def draw_mend(layout: bpy.types.UILayout, mend: Mend, letters: int) -> None:
    if mend.weights:
        layout.operator(ApplyWeights.bl_idname, icon="MOD_VERTEX_WEIGHT")
    count = sum(map(len, mend.weights.values()))
    paragraph(layout, f"Vertices to change: {count}. {mend.remark}" if count else mend.remark,
              letters)


class Panel(bpy.types.Panel):
    bl_idname, bl_label, bl_category = "RIGPROOF_PT_findings", "rigproof", "rigproof"
    bl_space_type, bl_region_type = "VIEW_3D", "UI"

    def draw(self, context: bpy.types.Context) -> None:
        layout = self.layout
        width_px = context.region.width / (context.preferences.system.ui_scale or 1)
        letters = max(12, int((width_px - MARGINS_PX) / LETTER_PX))
        if state.running:
            row = layout.row()
            row.label(text=f"{state.stage}...", icon="TIME")
            row.operator(Cancel.bl_idname)
        else:
            layout.operator(Check.bl_idname, icon="PLAY")
        if pose.is_shown(context.scene):
            box = layout.box()
            paragraph(box, "A finding's pose has turned off the rig's action and constraints. "
                           "Restore yours before you animate or export.", letters)
            box.alert = True
            box.operator(RestorePose.bl_idname, icon="LOOP_BACK")
        paragraph(layout, state.problem, letters)
        if state.result:
            words, icon = VERDICTS[state.result.verdict]
            layout.label(text=f"{state.result.character.armature} {words}", icon=icon,
                         translate=False)
            draw_mend(layout, state.result.mend, letters)
            for number, finding in enumerate(state.result.findings):
                draw_finding(layout.box(), number, finding, letters)


CLASSES = (Preferences, Panel)
