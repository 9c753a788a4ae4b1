"""The add-on, installed from its zip file in a headless Blender. See `scripts/test.sh --blender`.

The cases are in blender_cases.py, since they run inside Blender."""
import re
import subprocess
from pathlib import Path

import pytest

from conftest import PROGRAM
from test_adapters import engine

CASES = Path(__file__).with_name("blender_cases.py")


@pytest.mark.parametrize("case", re.findall(r"^def case_(\w+)", CASES.read_text(), re.M))
def test_add_on(rigproof, case):
    blender, folder = engine("RIGPROOF_BLENDER"), rigproof.folder
    rigproof("skin", "sample", "figure", "-o", "figure.glb")
    (folder / "tmp").mkdir()
    done = subprocess.run(
        [blender, "--background", "--factory-startup", "--python-exit-code", "1", "--python", CASES,
         "--", PROGRAM.with_name("rigproof-blender.zip"), case],
        cwd=folder, capture_output=True, encoding="utf-8", errors="replace", timeout=900,
        env=dict(rigproof.env, BLENDER_USER_SCRIPTS=folder / "scripts",
                 BLENDER_USER_CONFIG=folder / "config", TMPDIR=folder / "tmp"))
    assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]
    assert f"{case} passed" in done.stdout
