"""What `history` calls a step is what `gate` and `compare` call it for the same two runs."""
import html

import pytest
from gate_project import POSITION, REACH, TWO_BONE, project_fixture  # noqa: F401

LOOSE = {"cm": 0.5}
WAIVE = "--reason", "known", "--until", "2999-12-31"


def better(project):
    project.solver(miss_cm=1e-4)
    project.run()


def better_on_fewer_cases(project):
    project.solver(miss_cm=1e-4)
    project.run("--cases", 20)


def better_under_a_looser_tolerance(project):
    project.configure(tolerance=LOOSE)
    better(project)


def better_under_a_laxer_policy(project):
    project.configure(policy={"drift_factor": 1000})
    better(project)


def better_since_the_solver_was_dropped(project):
    project.configure(subject_cmd=None)
    project.run()


def a_little_better(project):
    project.solver(miss_cm=0.005)
    project.run()


def worse(project):
    project.solver(miss_cm=0.04)
    project.run()


def passes_a_looser_limit(project):
    project.configure(limits={POSITION: 1})
    project.run()


def waived(project):
    failure = project.sql("SELECT max(failure) FROM v_failures WHERE property = ?", POSITION)
    project.rigproof("waive", failure[0][0], *WAIVE)
    project.run()


def undecided(project):
    run = project.run(code=1)["run"]
    project.sql("UPDATE results SET verdict = 'inconclusive', reason = 'no case was run' "
                "WHERE run_id = ? AND name = ?", run, POSITION)


def agreed(project, name, code):
    """The series' one step as the terminal tells it, and the kinds of change that it is."""
    [series] = project.rigproof.json("history", name)["series"]
    [step] = series["steps"]
    before, after = step["before"]["run"], step["run"]
    told = project.rigproof("history", name).stdout
    assert ("the gate stops it" in told) == (code != 0)
    for other in (project.gate(after, "--baseline", before, code=code),
                  project.rigproof.json("compare", before, after, code=code)):
        assert all(step["comparison"][key] == other[key] for key in ("verdict", "summary"))
        assert step["comparison"]["changes"] == [
            change for change in other["changes"]
            if change["name"] in (None, name) and change["body"] in (None, series["body"])]
    sentence = next(line.strip() for line in told.splitlines() if "the gate" in line)
    assert sentence in html.unescape((project.folder / "reports/index.html").read_text())
    return sentence, {change["kind"] for change in step["comparison"]["changes"]}


@pytest.mark.parametrize("miss_cm, change, code, kinds, said", [
    (0.01, better, 0, {"improved"}, "calls it: improved."),
    (0.01, a_little_better, 0, set(), "sees no change."),
    (0.01, worse, 1, {"drift"}, "stops it: drift."),
    (0.01, better_on_fewer_cases, 3, {"fewer_cases"}, "stops it: fewer cases."),
    (0.01, better_under_a_looser_tolerance, 1, {"looser_limit", "improved"}, "tolerance.cm"),
    (0.01, better_under_a_laxer_policy, 1, {"looser_limit"}, "policy.drift_factor"),
    (0.01, better_since_the_solver_was_dropped, 1, {"subject_changed", "improved"}, "built-in"),
    (0.1, better, 0, {"fixed"}, "calls it: fixed."),
    (0.1, passes_a_looser_limit, 1, {"looser_limit", "fixed"}, "stops it: looser limit."),
    (0.1, waived, 0, {"waived"}, "calls it: waived."),
    (0.1, undecided, 3, {"inconclusive"}, "stops it: inconclusive."),
], ids=lambda value: getattr(value, "__name__", ""))
def test_a_property(project, miss_cm, change, code, kinds, said):
    project.configure(suites=[POSITION])
    project.solver(miss_cm=miss_cm)
    for _ in range(3):
        project.run(code=None)
    change(project)
    sentence, found = agreed(project, POSITION, code)
    assert found == kinds and said in sentence
    assert code == 0 or not ("improved" in sentence or "fixed" in sentence)


def test_a_body_that_passes_by_a_looser_threshold(project):
    project.bodies("sample:cross-hand", suites=["skin.lever"])
    project.run(code=1)
    project.configure(thresholds={"lever_cm": 1000})
    project.run()
    sentence, _ = agreed(project, "skin.lever", 1)
    assert "fail to pass" in sentence and "stops it: looser limit" in sentence


def test_the_policy_at_hand_applies_and_else_the_runs_own(project):
    project.configure(suites=[POSITION], policy={"block": {"drift": False}})
    project.solver(miss_cm=0.01)
    for _ in range(3):
        project.run()
    worse(project)
    assert "calls it: drift" in agreed(project, POSITION, 0)[0]
    project.configure(policy=None)
    assert "stops it: drift" in agreed(project, POSITION, 1)[0]
    (project.folder / "rigproof.json").write_text("{")
    told = project.rigproof("history", POSITION)
    assert "calls it: drift" in told.stdout and "rigproof.json" in told.stderr
    (project.folder / "rigproof.json").unlink()
    assert "calls it: drift" in agreed(project, POSITION, 0)[0]


@pytest.mark.parametrize("change, code, kinds", [
    (dict(steps=50), 0, {"faster"}), (dict(steps=200), 1, {"slower"}),
    (dict(steps=50, paired=1.5), 1, {"slower"}), (dict(steps=200, paired=1), 0, set())], ids=str)
def test_a_benchmark(project, change, code, kinds):
    for _ in range(3):
        project.bench()
    project.bench(**change)
    assert agreed(project, REACH, code)[1] == kinds


def test_the_least_step_of_a_benchmark_is_the_policys(project):
    for steps in 100, 100, 100, 200:
        project.bench(steps=steps)
    assert agreed(project, REACH, 1)[1] == {"slower"}
    project.configure(policy={"slower_percent": 150})
    assert project.rigproof.json("history", REACH)["series"][0]["steps"] == []


@pytest.mark.parametrize("statement, code, summary", [
    ("UPDATE results SET worst = 0.9 * limit_value", 1, "drift: 1"),
    ("UPDATE results SET verdict = 'fail'", 1, "new failure: 1"),
    ("UPDATE results SET cases = 10", 3, "fewer cases: 1"),
    ("DELETE FROM results", 1, "missing: 1")])
def test_a_better_property_in_a_run_that_another_stops(project, statement, code, summary):
    project.solver(miss_cm=0.01)
    for _ in range(3):
        project.run()
    better(project)
    project.sql(statement + " WHERE run_id = 4 AND name != ?", POSITION)
    project.sql("UPDATE peaks SET is_fixed = 1")  # so that any worst value is of shared inputs
    sentence, _ = agreed(project, POSITION, code)
    assert f"the gate stops it for other results ({summary})." in sentence


def test_a_better_property_in_a_build_that_is_slower(project):
    project.configure(suites=[POSITION], subject_cmd=None, subject=str(TWO_BONE))
    for steps in 100, 100, 100, 200:
        project.run()
        project.bench(steps=steps)
    project.sql("UPDATE results SET worst = iif(run_id < 7, 0.01, 1e-4)")
    assert "stops it for other results (slower: 1)." in agreed(project, POSITION, 1)[0]


def test_a_first_pass_that_is_compared_with_nothing(project):
    project.configure(suites=[POSITION])
    project.run()
    project.run()
    project.sql("UPDATE results SET verdict = 'skip', cases = 0, worst = NULL WHERE run_id = 1")
    assert "stops it: inconclusive (nothing was compared" in agreed(project, POSITION, 3)[0]
