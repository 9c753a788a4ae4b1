"""A property that cannot fail checks nothing, so each of the arm's needs a failing example."""
import re

import pytest
from conftest import ROOT
from faulty_rigs import FAULTS
from test_faulty_subjects import FAULTY, run

# Properties that see the mistake of a faulty subject, beside the one in its row.
ALSO = {
    "arm.blend.frame_rates": "frame_lerp",
    "arm.blend.speed": "frame_lerp",
    "arm.blend.retarget_continues": "retarget_keeps_clock",
    "arm.reach.box": "wrong_roll",
    "arm.reach.cone": "aim_dead_zone",
    "arm.reach.elbow_flips": "warm_start",
    "arm.reach.far_limited": "never_limited",
    "arm.reach.far_unreachable": "stretches",
    "arm.reach.inside_edge": "aim_dead_zone",
    "arm.reach.outside_edge": "stretches",
}
# Faults that no rig file or outside subject can have, and the unit tests that plant them.
PLANTED = {
    "arm.layout.parts": "suites/arm_suite_test.c",
    "arm.controller.": "suites/controller_faults_test.c",
}


def failed(report):
    return {result["name"] for result in report["properties"] if result["verdict"] == "fail"}


@pytest.mark.parametrize("name", ALSO)
def test_property_fails_on_another_ones_subject(rigproof, name):
    assert failed(run(rigproof, ALSO[name], name)) == {name}


def test_start_fails_on_a_subject_that_exits(rigproof):
    report = rigproof.json("run", "--subject-cmd", "exit 7", code=1)
    assert failed(report) == {"arm.subject.starts"}


def test_every_arm_property_has_a_failing_example(rigproof):
    listed = {entry["name"] for entry in rigproof.json("list")["properties"]
              if entry["name"].startswith("arm.")}
    shown = {"arm.subject.starts", *ALSO}
    shown |= {catcher for _, catcher, _ in FAULTY.values()}
    shown |= {fault.fails for fault in FAULTS.values()}
    for start, test in PLANTED.items():
        source = (ROOT / "tests/unit" / test).read_text()
        shown |= set(re.findall(rf'"({re.escape(start)}\w*\b) ?"', source))
    assert listed == shown, "add a faulty subject or rig: see docs/architecture.md"
