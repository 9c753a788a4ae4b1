"""What a solver declares is recorded, shown, and judged once by the gate."""
import json

import pytest
from gate_project import POSITION, kinds, project_fixture  # noqa: F401

HABIT = "arm.reach.elbow_flips"
ACCURACY = {"accuracy": {"cm": 0.5}}


@pytest.fixture(autouse=True)
def with_no_tolerance(project):
    project.configure(tolerance=None, strict=None, suites=[POSITION, "arm.reach.cone", HABIT],
                      cases=50)


def baseline_of_first_release(project):
    """It held every solver strictly, and recorded no terms."""
    project.baseline("--strict")
    project.sql("UPDATE runs SET config = json_remove(config, '$.declared', '$.strict')")


def test_terms_and_the_worst_miss_are_told_in_every_form(project):
    terms = {**ACCURACY, "soft_from": 0.95, "parameters": {"a<b>": 10}}
    project.solver(0.3, **terms)
    run = project.run("--markdown", "s.md")
    assert run["subject"]["declared"] == {"strict": False, **terms}
    assert run["worst_miss"]["cm"]["worst"] == pytest.approx(0.3, abs=0.001)
    page = (project.folder / "reports/index.html").read_text()
    assert "a<b>" not in page and "a&lt;b&gt;" in page
    for text in project.rigproof("report").stdout, page, (project.folder / "s.md").read_text():
        assert "Declares: accuracy 0.5 cm; soft from 0.95 of full reach; parameters {" in text
        assert "Worst miss: 0.3 cm of 0.5 cm allowed" in text
    project.solver(0.6, **terms)
    assert project.run(code=1)["worst_miss"] == {}


@pytest.mark.parametrize("tight, loose, reason", [
    ({}, ACCURACY, "accuracy.cm went from 0.05 to 0.5"),
    ({"accuracy": {"deg": 0.01}}, {}, "accuracy.deg went from 0.01 to 0.1"),
    ({"soft_from": 0.95}, {"soft_from": 0.9}, "soft_from went from 0.95 to 0.9"),
    ({"curve": "linear"}, {}, 'curve went from "linear" to none'),
    ({"strict": True}, {}, "strict is now off"),
])
def test_looser_terms_are_one_looser_limit(project, tight, loose, reason):
    project.solver(**tight)
    project.baseline()
    project.solver(**loose)
    project.baseline()
    assert reason in project.blocker("looser_limit", "--baseline", 1)["reason"]
    project.solver(**tight)
    project.run()
    project.gate()


def test_strictness_may_move_from_the_config_to_the_hello(project):
    project.baseline("--strict")
    project.solver(strict=True, **ACCURACY)
    project.run()
    assert kinds(project.gate()) == []


def test_changed_parameters_are_shown_and_do_not_block(project):
    for label, miss_cm, parameters in ("main", 1e-10, {"steps": 10, "old": True}), (
            "new", 1e-7, {"steps": 4}):
        project.solver(miss_cm, parameters=parameters)
        project.run("--label", label)
    reasons = [change["reason"] for change in project.gate()["changes"] if not change["body"]]
    assert reasons == ["the solver's parameter steps went from 10 to 4",
                       "the solver's parameter old went from true to none"]
    assert reasons[0] in json.dumps(project.rigproof.json("history", POSITION))


def test_our_new_defaults_are_no_change_from_the_first_release(project):
    baseline_of_first_release(project)
    project.run()
    result = project.gate()
    note, = result["notes"]
    assert kinds(result) == [] and '"strict": true' in note
    project.run("--strict")
    assert project.gate()["notes"] == []


def test_what_goes_beyond_our_defaults_still_blocks(project):
    baseline_of_first_release(project)
    project.run("--skip", POSITION)
    project.blocker("skipped")
    for keys in {"limits": {POSITION: 1}}, {"limits": None, "tolerance": {"cm": 1}}:
        project.configure(**keys)
        project.run()
        project.blocker("looser_limit")
    project.configure(tolerance=None)
    project.solver(**ACCURACY)
    project.run()
    project.blocker("looser_limit")
    project.solver(0.01)
    project.run()
    assert {change["kind"] for change in project.blockers()} == {"drift"}


def test_a_failure_of_a_habit_replays_strictly(project):
    failure = {"version": 1, "property": HABIT, "input": {}, "config": {
        "subject_cmd": json.loads((project.folder / "rigproof.json").read_text())["subject_cmd"]}}
    (project.folder / "old.json").write_text(json.dumps(failure))
    done = project.rigproof("replay", "old.json", code=3)
    assert "replays it strictly" in done.stderr and f"{HABIT}\n  Claim:" in done.stdout
