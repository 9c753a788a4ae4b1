"""The buttons, and the last check's result, which is kept outside the file and its undo steps."""
import time
from typing import Any, Generator, Optional

import bpy

from . import pose, selection, weights
from .check import Finding, Result, check
from .refusal import Refusal

POLL_S = 0.1
FINDING_NUMBER: Any = bpy.props.IntProperty(name="Finding", min=0, options={"HIDDEN"})


class State:
    running: Optional[Generator[str, None, Result]] = None
    stage = ""  # of the check that is running
    result: Optional[Result] = None
    problem = ""  # why the last check has no result

    def clear(self) -> None:
        if self.running:
            self.running.close()
        self.running, self.result, self.problem = None, None, ""

    def advance(self) -> bool:
        """Gives whether the check is still running."""
        running, self.running = self.running, None
        try:
            if running:
                self.stage = next(running)
                self.running = running
        except StopIteration as end:
            self.result = end.value
        except (Refusal, OSError) as problem:
            self.problem = str(problem)
        return self.running is not None

    def checked(self) -> Result:
        if not self.result:
            raise Refusal("Check the character first.")
        return self.result

    def finding(self, number: int) -> Finding:
        if number >= len(self.checked().findings):
            raise Refusal("The last check has no such finding.")
        return self.checked().findings[number]


state = State()


def advance_and_redraw() -> Optional[float]:
    is_running = state.advance()
    for window in bpy.context.window_manager.windows:
        for area in window.screen.areas:
            for region in area.regions:
                if area.type == "VIEW_3D" and region.type == "UI":
                    region.tag_redraw()
    return POLL_S if is_running else None


class Refusing:
    """An operator whose `act` may refuse, and may give a warning."""

    def execute(self: bpy.types.Operator, context: bpy.types.Context) -> set[str]:
        try:
            warning = self.act(context)
        except Refusal as refusal:
            self.report({"ERROR"}, str(refusal))
            return {"CANCELLED"}
        if warning:
            self.report({"WARNING"}, warning)
        return {"FINISHED"}


class Check(Refusing, bpy.types.Operator):
    """Check the active character as it would be exported. The scene does not change"""
    bl_idname, bl_label = "rigproof.check", "Check Character"

    def start(self, context: bpy.types.Context) -> bool:
        state.clear()
        state.running = check(context.preferences.addons[__package__].preferences.program)
        return state.advance()

    def invoke(self, context: bpy.types.Context, _: bpy.types.Event) -> set[str]:
        if self.start(context) and not bpy.app.timers.is_registered(advance_and_redraw):
            bpy.app.timers.register(advance_and_redraw)
        return {"FINISHED"}

    def act(self, context: bpy.types.Context) -> None:
        """A script waits for the result."""
        self.start(context)
        while state.advance():
            time.sleep(POLL_S)
        if state.problem:
            raise Refusal(state.problem)


class Cancel(Refusing, bpy.types.Operator):
    """Stop the check"""
    bl_idname, bl_label = "rigproof.cancel", "Cancel"

    def act(self, _: bpy.types.Context) -> None:
        state.clear()


class Select(Refusing, bpy.types.Operator):
    """Select the vertices that this finding is about"""
    bl_idname, bl_label, bl_options = "rigproof.select", "Select", {"UNDO"}
    finding: FINDING_NUMBER

    def act(self, context: bpy.types.Context) -> str:
        character, vertices = state.checked().character, state.finding(self.finding).vertices
        if not vertices:
            raise Refusal("This finding has no vertices.")
        hidden = selection.select(
            context, {character.same_vertices(name): chosen for name, chosen in vertices.items()})
        return f"{hidden} more vertices are hidden." if hidden else ""


class ShowPose(Refusing, bpy.types.Operator):
    """Put the character in a pose that shows this finding, until you restore your own"""
    bl_idname, bl_label, bl_options = "rigproof.show_pose", "Pose", {"UNDO"}
    finding: FINDING_NUMBER

    def act(self, context: bpy.types.Context) -> None:
        character, finding = state.checked().character, state.finding(self.finding)
        pose.show(context.scene, character.same_armature(), finding.bones,
                  [(character.same_vertices(name), key, value)
                   for name, key, value in finding.shape_keys])


class RestorePose(Refusing, bpy.types.Operator):
    """Go back to your own pose, and turn its action, constraints and drivers on again"""
    bl_idname, bl_label, bl_options = "rigproof.restore_pose", "Restore My Pose", {"UNDO"}

    def act(self, context: bpy.types.Context) -> str:
        lost = pose.restore(context.scene)
        return f"Renamed or removed, so not restored: {', '.join(lost)}." if lost else ""


class ApplyWeights(Refusing, bpy.types.Operator):
    """Write the mended weights to the vertex groups, as one undo step"""
    bl_idname, bl_label, bl_options = "rigproof.apply_weights", "Apply Mended Weights", {"UNDO"}

    def act(self, context: bpy.types.Context) -> None:
        result = state.checked()
        if not result.mend.weights:
            raise Refusal(result.mend.remark or "The check found no weights to mend.")
        # Other modes keep changes, or undo steps, of their own.
        if context.mode not in ("OBJECT", "POSE", "PAINT_WEIGHT", "EDIT_MESH"):
            raise Refusal("Go to Object Mode first.")
        meshes = result.character.same_skins()
        weights.apply(context, result.character.same_armature(),
                      {meshes[name]: mended for name, mended in result.mend.weights.items()})
        self.report({"INFO"}, "The weights are mended. Check again to see the result.")


CLASSES = (Check, Cancel, Select, ShowPose, RestorePose, ApplyWeights)
