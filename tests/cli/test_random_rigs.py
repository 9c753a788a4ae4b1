"""Random rigs and shifted shoulders find what the given rig hides, and their failures replay."""
import json
import re
import shlex
import subprocess
import sys

import pytest
from conftest import ROOT
from test_shards import merged_like_whole

# The two-bone example, which declares `hello` and may keep the first rig that it is sent.
SOLVER = """
import runpy
module = runpy.run_path({example!r})
solve, scope = module["solve"], module["main"].__globals__
scope["HELLO"].update({hello!r})
if {stuck}:
    scope["solve"] = lambda upper, lower, target: solve(30, 29.2, target)
module["main"]()
"""
LIBRARY = """
#include <rigproof/subject.h>
#define rigproof_subject example
#include "%s"
#undef rigproof_subject
static RigproofStatus wrapped(const RigproofRig *rig, const RigproofReach *r, RigproofAnswer *a) {
    RigproofRig own = *rig;
    RigproofReach moved = *r;
    if (STUCK)
        own.upper_cm = 30;
    else {
        moved.target_cm.x -= r->shoulder_shift_cm.x;
        moved.target_cm.y -= r->shoulder_shift_cm.y * (rig->side == RIGPROOF_LEFT ? -1 : 1);
        moved.target_cm.z -= r->shoulder_shift_cm.z;
    }
    RigproofStatus status = reach(&own, &moved, a);
    for (int i = 0; i < 2; i++) {
        RigproofVec3 *point = i ? &a->hand_cm : &a->elbow_cm;
        point->x += r->target_cm.x - moved.target_cm.x;
        point->y += r->target_cm.y - moved.target_cm.y;
        point->z += r->target_cm.z - moved.target_cm.z;
    }
    return status;
}
const RigproofSubject *rigproof_subject(const RigproofRig *rig) {
    static RigproofSubject s;
    s = *example(rig);
    s.reach = wrapped;
    s.flags |= RIGPROOF_TAKES_ANY_RIG | RIGPROOF_TAKES_SHIFT;
    return &s;
}
"""
RIG = r"(left|right), \d+ \+ \d+ \+ \d+ cm, cone \d+, elbow \d+ to \d+, roll .*, flex .* deg"


def solver(rigproof, name, stuck=False, **hello):
    example = str(ROOT / "fixtures/subjects/two_bone.py")
    (rigproof.folder / name).write_text(SOLVER.format(example=example, hello=hello, stuck=stuck))
    return "--subject-cmd", shlex.join([sys.executable, name])


def result(rigproof, name, *subject, code):
    report = rigproof.json("run", "--suite", name, "--cases", 200, "--jobs", 1, *subject, code=code)
    return next(result for result in report["properties"] if result["name"] == name)


def test_solver_with_the_default_lengths_built_in_is_caught_and_replayed(rigproof):
    name = "arm.reach.bone_lengths"
    result(rigproof, name, *solver(rigproof, "modest.py", stuck=True), code=0)
    sound = solver(rigproof, "sound.py", any_rig=True)
    result(rigproof, name, *sound, code=0)
    stuck = solver(rigproof, "stuck.py", stuck=True, any_rig=True)
    simplest = result(rigproof, name, *stuck, code=1)["simplest_case"]
    assert re.fullmatch(RIG, simplest["input"]["rig"]) and simplest["reproduces"]
    number = re.search(r"replay (\d+)", rigproof("run", "--suite", name, "--cases", 200, *stuck,
                                                 code=1).stdout)[1]
    assert re.search(RIG, rigproof("replay", number, code=1).stdout)
    rigproof("replay", number, *sound, code=0)
    rigproof("replay", number, "--subject-cmd", "rigproof arm serve", code=3)


def test_fixed_cases_run_on_several_rigs(rigproof):
    name = "arm.reach.far_shortfall"
    assert result(rigproof, name, code=0)["cases"] == 81
    failed = result(rigproof, name, *solver(rigproof, "s.py", stuck=True, any_rig=True), code=1)
    assert 0 < failed["failures"] <= 72


def test_shift_is_sent_only_to_a_solver_that_declares_it(rigproof):
    name = "arm.reach.shifted"
    assert result(rigproof, name, *solver(rigproof, "a.py"), code=3)["verdict"] == "skip"
    result(rigproof, name, *solver(rigproof, "b.py", shoulder_shift=True), code=1)


@pytest.mark.parametrize("stuck", [0, 1])
def test_library_takes_rigs_and_shifts(rigproof, stuck):
    (rigproof.folder / "s.c").write_text(LIBRARY % (ROOT / "fixtures/subjects/two_bone.c"))
    subprocess.run(["cc", "-shared", "-fPIC", f"-DSTUCK={stuck}", "-I", ROOT / "src/include", "s.c",
                    "-o", "s.so", "-lm"], cwd=rigproof.folder, check=True)
    subject = "--subject", "s.so", "--config", ROOT / "fixtures/subjects/two_bone.json"
    for name in ("arm.reach.bone_lengths", "arm.reach.shifted"):
        result(rigproof, name, *subject, code=stuck)


def test_the_core_passes_the_kept_hard_cases(rigproof):
    folder = ROOT / "fixtures/failures"
    results = rigproof.json("run", "--suite", "arm.reach", "--cases", 50,
                            "--failures", folder)["properties"]
    replayed = {p["name"]: p["remembered"] for p in results if p["remembered"]}
    assert replayed == {"arm.reach.nearest_orientation": 18, "arm.reach.position_first": 1}
    assert sum(replayed.values()) == len(list(folder.iterdir()))


def test_shards_meet_the_same_rigs_as_the_whole_run(rigproof):
    merged_like_whole(rigproof, "--suite", "arm.reach.bone_lengths", "--cases", 2100,
                      *solver(rigproof, "s.py", stuck=True, any_rig=True), code=1)


def test_a_rig_is_kept_for_many_cases_and_every_rig_is_met(rigproof):
    subject = solver(rigproof, "s.py", any_rig=True)
    logged = subject[0], f"tee -a requests.jsonl | {subject[1]}"
    rigproof("run", "--suite", "arm.reach.bone_lengths", "--cases", 3000, "--jobs", 1, *logged)
    with open(rigproof.folder / "requests.jsonl", encoding="utf-8") as requests:
        rigs = [json.loads(line)["rig"]["name"] for line in requests if '"hello"' in line]
    assert len(set(rigs)) == 129 and len(rigs) < 200
