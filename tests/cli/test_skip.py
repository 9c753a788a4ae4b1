"""Properties that are left out, and those that do not apply: both are told, in a line each."""
import json
import re

import pytest
from conftest import PROGRAM
from gate_project import POSITION, kinds, project_fixture  # noqa: F401
from test_answers import answer, judge

LENGTHS = "arm.reach.bone_lengths"
TWO_BONE = "--subject", PROGRAM.parent / "subjects/two_bone.so"


def left_out(run):
    return {p["name"] for p in run["properties"] if "--skip" in (p["reason"] or "")}


def test_a_failing_property_is_left_out_and_the_run_says_so(project):
    project.solver(miss_cm=1)
    failure = next(p for p in project.run(code=1)["properties"] if p["name"] == POSITION)
    printed = project.rigproof("run", "--skip", "*.position", "--markdown", "s.md").stdout
    line = "1 property is left out: *.position"
    assert line in printed and line in (project.folder / "reports/index.html").read_text()
    assert line.replace("*", r"\*") in (project.folder / "s.md").read_text()
    project.configure(skip=[POSITION])
    assert left_out(project.run()) == {POSITION}
    project.rigproof("replay", failure["worst_case"]["failure"], "--config", "rigproof.json",
                     code=1)
    assert left_out(project.run("--skip", LENGTHS, code=3)) == {POSITION, LENGTHS}


def test_a_body_s_property_is_left_out_with_its_findings(rigproof):
    flags = "run", "sample:cross-hand", "--suite", "skin.lever", "--suite", "skin.clip_motion"
    assert rigproof.json(*flags, code=1)["findings"]
    run = rigproof.json(*flags, "--skip", "skin.lever")
    assert left_out(run) == {"skin.lever"} and not run["findings"]


def test_a_pattern_that_matches_nothing_is_refused(project):
    message = project.rigproof.refuses("run", "--skip", "arm.reach.positoin")
    assert "skip: no property matches" in message and f"'{POSITION}'" in message
    project.configure(skip=POSITION)
    assert "skip" in project.rigproof.refuses("run", "--skip", LENGTHS)


def test_leaving_out_all_that_a_solver_offers_is_no_pass(rigproof):
    rigproof("run", *TWO_BONE, "--skip", "arm", code=3)
    rigproof("run", *TWO_BONE, "--skip", "arm.reach", "--skip", "arm.subject", "--suite", "arm",
             "--suite", "skin.lever", code=3)
    rigproof("run", "--subject-cmd", "false", "--skip", "arm", code=1)


def test_the_gate_notices(project):
    project.baseline()
    project.run("--skip", POSITION)
    assert project.blocker("skipped")["name"] == POSITION
    project.baseline("--skip", POSITION)
    project.run()
    assert "narrowed by --skip" in project.blocker("partial_baseline", code=3)["reason"]
    project.configure(skip=[POSITION])
    project.baseline()
    project.configure(skip=None)
    project.run()
    assert kinds(project.gate()) == ["added"]


def test_shards_must_leave_out_the_same(project):
    for shard in 1, 2:
        project.run("--shard", f"{shard}/2", "--db", f"{shard}.db", "--skip", POSITION, code=None)
    assert left_out(project.rigproof.json("merge", "all.db", "1.db", "2.db")) == {POSITION}
    project.run("--shard", "2/2", "--db", "3.db", code=None)
    assert "setting 'skip'" in project.rigproof.refuses("merge", "other.db", "1.db", "3.db")


@pytest.mark.parametrize("ids", [True, False])
def test_answers_are_judged_whether_or_not_their_cases_left_it_out(rigproof, ids):
    flags, skip = ["--suite", "arm.reach", "--cases", "3"], ["--skip", POSITION]
    whole, fewer = (answer(rigproof, *flags, *more, ids=ids) for more in ([], skip))
    assert len(whole) == len(fewer) + 3
    for answers in whole, fewer:
        assert left_out(json.loads(judge(rigproof, answers, *flags, *skip, "--json").stdout)) == {
            POSITION}
    judge(rigproof, fewer, *flags, code=3 if ids else 2)


def test_properties_that_do_not_apply_take_one_line(rigproof):
    rigproof("run", *TWO_BONE, "--cases", 5, "--markdown", "s.md", "--junit", "s.xml", code=None)
    rows = rigproof.json("report", code=None)["properties"]
    skipped = [p for p in rows if p["verdict"] == "skip" and not p["cases"]]
    line = f"{len(skipped)} properties do not apply"
    row, = re.findall("^skip .*", rigproof("report", code=None).stdout, re.M)
    assert len(skipped) > 50 and line in row and line in (rigproof.folder / "s.md").read_text()
    assert (rigproof.folder / "s.xml").read_text().count("<testcase") == len(rows)
    shown, folded = (rigproof.folder / "reports/index.html").read_text().split(line)
    listed = rigproof("report", "--why-skipped", code=None).stdout
    for one in skipped:
        assert re.search(f"{one['name']} +{re.escape(one['reason'])}", listed)
        assert f">{one['name']}<" in folded and f">{one['name']}<" not in shown
