"""Inside Blender: exports each model that is named as both FBX and GLB, with default settings."""
import sys
from pathlib import Path

import bpy

sys.path.insert(0, str(Path(__file__).parent))
from blender_scenes import import_body  # noqa: E402

for path in sys.argv[sys.argv.index("--") + 1:]:
    bpy.ops.wm.read_homefile(use_empty=True)
    import_body(path)
    # An FBX rests in the current frame, and a GLB in the bind pose.
    bpy.context.scene.frame_set(0)
    bpy.ops.export_scene.fbx(filepath=f"exported-{Path(path).stem}.fbx")
    bpy.ops.export_scene.gltf(filepath=f"exported-{Path(path).stem}.glb")
