"""rigproof in Blender's sidebar: check the character, see each finding, and mend its weights."""
import bpy

from . import operators, panel

bl_info = {
    "name": "rigproof",
    "description": "Checks a character's arms and hands, and mends their weights",
    "blender": (3, 4, 0),
    "location": "3D Viewport > Sidebar > rigproof",
    "category": "Rigging",
}

register_classes, unregister_classes = bpy.utils.register_classes_factory(
    operators.CLASSES + panel.CLASSES)
forget = bpy.app.handlers.persistent(lambda *_: operators.state.clear())


def register() -> None:
    register_classes()
    bpy.app.handlers.load_pre.append(forget)


def unregister() -> None:
    forget()
    bpy.app.handlers.load_pre.remove(forget)
    unregister_classes()
