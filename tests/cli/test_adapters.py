"""Each adapter runs its real solver, which fails just the properties that its faults explain.

three.js always runs. `scripts/test.sh --engines` adds Godot and C#, and RIGPROOF_OZZ adds ozz."""
import json
import os
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

from conftest import ROOT

ADAPTERS = ROOT / "adapters"

# With the target on the shoulder, it turns about a zero axis and its quaternion shrinks to nothing.
# On a path, nothing brings the elbow back.
CCD_FAULTS = {"reach.finite", "path.drift", "path.wind_up"}
# It gives up once an iteration gains under 5 mm, which near full reach is short of its tolerance.
FABRIK_MISSES = {"reach.position", "reach.legal_poses", "reach.cone", "reach.workspace",
                 "reach.nearest", "reach.singular", "reach.inside_edge"}


def engine(variable):
    if variable not in os.environ:
        pytest.skip(f"{variable} is not set; see scripts/test.sh")
    return os.environ[variable]


def build(*command, **options):
    done = subprocess.run(command, capture_output=True, encoding="utf-8", **options)
    assert done.returncode == 0, done.stdout + done.stderr


def check(rigproof, subject, failing, passing, cases):
    """`passing` names properties that must not have been skipped."""
    run = rigproof.json("run", *subject, "--cases", cases, "--jobs", 1, code=1 if failing else 0)
    verdicts = {row["name"].removeprefix("arm."): row["verdict"] for row in run["properties"]}
    assert {name for name in verdicts if verdicts[name] == "fail"} == failing
    assert {name: verdicts[name] for name in passing} == dict.fromkeys(passing, "pass")


def process(*command):
    return "--subject-cmd", shlex.join(map(str, command))


def three(rigproof, adapter):
    """As a user runs it: the one file, in a project of their own."""
    shutil.copy(ADAPTERS / "three" / adapter, rigproof.folder)
    (rigproof.folder / "node_modules").symlink_to(ROOT / "node_modules")
    return process("node", adapter)


def godot(adapter):
    return process(engine("RIGPROOF_GODOT"), "--headless", "--no-header", "--script",
                   ADAPTERS / "godot" / adapter)


def ozz(rigproof, adapter):
    folder, plugin = Path(engine("RIGPROOF_OZZ")), rigproof.folder / "plugin.so"
    build("c++", "-std=c++17", "-O2", "-Wall", "-Werror", "-shared", "-fPIC", "-I",
          ROOT / "src/include", "-isystem", folder / "include", ADAPTERS / "ozz" / adapter, "-L",
          folder / "lib", "-lozz_animation", "-lozz_base", "-o", plugin)
    return "--subject", plugin


def test_three_ccd(rigproof):
    check(rigproof, three(rigproof, "ccd.mjs"), CCD_FAULTS,
          ["reach.position", "reach.hinge", "reach.any_start", "path.follows"], cases=100)


def test_three_mixer(rigproof):
    check(rigproof, three(rigproof, "mixer.mjs"),
          {"blend.retarget_holds", "blend.retarget_arrives"},
          ["blend.arrives", "blend.curve", "blend.jumps", "blend.short_way_round"], cases=40)


def test_three_ccd_goes_on_from_its_own_answer(rigproof):
    """A file of cases cannot hold the last answer, so its paths say `previous`."""
    command = three(rigproof, "ccd.mjs")[1]

    def answers(*requests):
        lines = "".join(json.dumps(request) + "\n" for request in requests)
        text = subprocess.check_output(command, shell=True, input=lines, text=True,
                                       cwd=rigproof.folder)
        return [json.loads(line) for line in text.splitlines()]

    rig = json.loads((ROOT / "fixtures/rigs/default.json").read_text())
    hello = {"op": "hello", "rig": rig}
    first = {"op": "reach", "target_cm": [0.2, 0, 0.3], "start": {"rotations": [[0, 0, 0, 1]] * 3}}
    second = {"op": "reach", "target_cm": [0, 0.2, 0.3], "id": "2"}
    _, start, chained = answers(hello, first, {**second, "start": "previous"})
    assert answers(hello, {**second, "start": start})[1] == chained
    assert chained["id"] == "2"


def test_godot_skeleton_ik(rigproof):
    check(rigproof, godot("skeleton_ik.gd"), FABRIK_MISSES | {"path.wind_up"},
          ["reach.pole", "reach.free_wrist", "reach.twist", "path.pops"], cases=300)


def test_godot_two_bone_ik(rigproof):
    check(rigproof, godot("two_bone_ik.gd"), {"reach.hinge", "path.wind_up"},
          ["reach.position", "reach.pole", "path.follows"], cases=300)


def test_unity_style_two_bone(rigproof):
    dotnet = engine("RIGPROOF_DOTNET")
    project = shutil.copytree(ADAPTERS / "unity", rigproof.folder / "unity")
    build(dotnet, "build", "-c", "Release", "-o", "bin", "-warnaserror", "--disable-build-servers",
          cwd=project, env=dict(os.environ, DOTNET_CLI_TELEMETRY_OPTOUT="1",
                                DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE="true"))
    check(rigproof, process(dotnet, project / "bin/Adapter.dll"), set(),
          ["reach.position", "reach.pole", "reach.free_wrist", "path.wind_up"], cases=1000)


def test_ozz_two_bone(rigproof):
    check(rigproof, ozz(rigproof, "two_bone.cpp"), set(),
          ["reach.position", "reach.pole", "reach.softens", "path.wind_up"], cases=1000)


def test_ozz_blend(rigproof):
    check(rigproof, ozz(rigproof, "blend.cpp"), set(),
          ["blend.arrives", "blend.jumps", "blend.retarget_holds"], cases=1000)
