"""What the gate stops, and what it lets through."""
import json

import pytest
from conftest import PROGRAM
from gate_project import POSITION, REACH, kinds, project_fixture  # noqa: F401


def test_unchanged_build_passes_under_any_seed_or_larger_budget(project):
    project.baseline()
    project.run()
    result = project.gate()
    assert (result["changes"], result["notes"], result["properties_compared"]) == ([], [], 2)
    project.run("--seed", 2)
    assert "seeds differ (1 and 2)" in project.gate()["notes"][0]
    project.run("--cases", 300)
    assert "number of cases differs" in project.gate()["notes"][0]


def test_failure_blocks_whether_new_or_not(project):
    project.baseline()
    project.solver(miss_cm=1)
    project.run("--label", "bad", code=1)
    change = project.blocker("new_failure")
    assert (change["name"], change["after"]) == (POSITION, pytest.approx(1))
    assert "against a limit of 0.05" in change["reason"]
    project.run(code=1)
    project.blocker("still_failing", "--baseline", "bad")
    assert project.blockers("--baseline", "absent")[0]["name"] == POSITION
    assert "cannot be allowed" in project.rigproof.refuses("gate", "--allow", "new_failure")
    project.solver()
    project.run()
    assert kinds(project.gate("--baseline", "bad")) == ["fixed"]


@pytest.mark.parametrize("flags", [[], ["--seed", 2], ["--cases", 400]])
@pytest.mark.parametrize("limit_cm", [0.002, 0.05, 10])
def test_reach_error_that_grew_within_its_limit_blocks(project, limit_cm, flags):
    project.configure(limits={POSITION: limit_cm})
    project.baseline()
    project.solver(miss_cm=1e-3)
    project.run(*flags)
    change = project.blocker("drift")
    assert (change["name"], change["unit"]) == (POSITION, "cm")
    assert [change["before"], change["after"]] == pytest.approx([1e-10, 1e-3], rel=0.01)


@pytest.mark.parametrize("before_cm, after_cm, policy, drifts", [
    (1e-12, 1e-8, {}, False), (1e-12, 1e-8, {"drift_floor": 1e-9}, True),
    (1e-4, 5e-4, {}, False), (1e-4, 5e-4, {"drift_factor": 2}, True),
    (1e-3, 5e-3, {}, True), (1e-3, 5e-3, {"drift_factor": 20}, False), (1e-12, 2e-5, {}, False),
    (0.02, 0.03, {}, False), (0.02, 0.04, {}, True),
    (0.02, 0.04, {"drift_room_percent": 90}, False), (0.048, 0.0495, {}, False)])
def test_policy_sets_how_much_growth_is_drift(project, before_cm, after_cm, policy, drifts):
    project.configure(policy=policy)
    project.solver(miss_cm=before_cm)
    project.baseline()
    project.solver(miss_cm=after_cm)
    project.run()
    assert kinds(project.gate(code=int(drifts))) == ["drift"] * drifts
    assert kinds(project.gate(1, "--baseline", 2)) == ["improved"] * drifts


def test_rate_drifts_only_beyond_chance(project):
    project.configure(suites=["arm.reach.elbow_flips"], cases=50, strict=True)
    project.baseline()
    project.run()
    set_rate = "UPDATE results SET cases = ?1, discards = 0, events = ?2, worst = 1.0 * ?2 / ?1"
    for cases, code in (100, 0), (10000, 1):
        project.sql(set_rate + " WHERE run_id = 1", cases, 0)
        project.sql(set_rate + " WHERE run_id = 2", cases, cases * 0.04)
        assert kinds(project.gate(code=code)) == ["drift"] * code


def test_filter_leaves_a_property_missing(project):
    project.baseline()
    project.run("--suite", POSITION)
    assert project.blocker("missing")["name"] == "arm.reach.bone_lengths"
    assert kinds(project.gate("--allow", "missing")) == ["missing"]


def test_property_now_skipped_blocks(project):
    project.configure(suites=[POSITION, "skin.lever"], bodies=["sample"])
    project.baseline()
    project.solver(ops=["forward"])
    project.run(code=None)
    change = project.blockers()[0]
    assert (change["kind"], change["name"]) == ("skipped", POSITION)
    assert change["reason"] == "the subject has no reach operation"


def test_fewer_cases_decide_nothing(project):
    project.baseline()
    project.run("--cases", 20)
    assert {(c["kind"], c["before"], c["after"]) for c in project.blockers(code=3)} == {
        ("fewer_cases", 200, 20)}
    project.gate("--allow", "fewer_cases")


def test_inconclusive_result_is_no_pass(project):
    project.baseline()
    project.run()
    project.sql("UPDATE results SET verdict = 'inconclusive', reason = 'too few' "
                "WHERE run_id = 2 AND name = ?", POSITION)
    assert project.blocker("inconclusive", code=3)["reason"] == "too few"


def test_run_that_measured_nothing_is_no_pass(project):
    project.baseline()
    project.run()
    project.sql("UPDATE results SET verdict = 'skip'")
    assert "nothing was compared" in project.blocker("inconclusive", code=3)["reason"]


def test_built_in_solver_cannot_stand_in(project):
    project.baseline()
    project.run("--subject-cmd", f"{PROGRAM} arm serve")
    project.blocker("subject_changed")
    project.configure(subject_cmd=None)
    project.run()
    assert "in place of 'two-bone-python'" in project.blocker("subject_changed")["reason"]
    assert kinds(project.gate(1, "--baseline", 3)) == ["subject_changed"]


def test_looser_limit_blocks_and_a_tighter_one_does_not(project):
    project.baseline()
    project.configure(limits={POSITION: 5})
    project.run()
    change = project.blocker("looser_limit")
    assert (change["name"], change["before"], change["after"]) == (POSITION, 0.05, 5)
    assert kinds(project.gate(1, "--baseline", 2)) == []
    project.configure(limits=None, tolerance={"cm": 0.05, "deg": 3})
    project.run()
    assert "tolerance.deg" in project.blocker("looser_limit")["reason"]


@pytest.mark.parametrize("factor, found", [(1 + 1e-12, []), (1.0001, ["looser_limit"])])
def test_a_bodys_limit_may_differ_by_another_platforms_rounding(project, factor, found):
    project.bodies("sample", suites=["skin.named_poses"])
    project.baseline()
    run = project.run()["run"]
    project.sql("UPDATE results SET limit_value = limit_value * ? WHERE run_id = ?", factor, run)
    assert kinds(project.gate(code=len(found))) == found


@pytest.mark.parametrize("settings, word", [
    ({"thresholds": {"tear_growth_cm": 50}}, "tear_growth_cm"), ({"size": 3}, "size"),
    ({"ranges": {"wrist": {"flex_deg": [-1, 1]}}}, "ranges"), ({"lacks": ["ring"]}, "ring"),
    ({"bones": []}, "spine")])
def test_looser_settings_of_a_body_block(project, settings, word):
    project.bodies("sample", suites=["skin.named_poses"])
    project.configure(bones=["spine*"])
    project.baseline()
    project.configure(bodies=[{"path": "sample", **settings}])
    project.run()
    change = project.blocker("looser_limit")
    assert change["body"] == "sample" and word in change["reason"]


def test_changed_asset_is_compared_with_the_same_path(project):
    for name in "hero", "imp":
        project.rigproof("skin", "sample", "-o", f"{name}.glb")
    project.bodies("hero.glb", "imp.glb")
    suites = ["--suite", "skin.named_poses", "--suite", "skin.lever"]
    project.baseline()
    project.run("./imp.glb", project.folder / "hero.glb", *suites)
    assert kinds(project.gate()) == []
    project.run("hero.glb", *suites)
    change = project.blocker("missing")
    assert (change["name"], change["body"]) == (None, "imp.glb")
    project.rigproof("skin", "sample", "cross-hand", "-o", "imp.glb")
    project.run(code=1)
    changes = project.gate(code=1)["changes"]
    assert {(c["kind"], c["body"]) for c in changes} == {("new_failure", "imp.glb"),
                                                         ("moved", "imp.glb"),
                                                         ("input_changed", "imp.glb")}


def test_fixed_cases_drift_under_any_seed(project):
    project.bodies("sample", suites=["skin.lever"])
    project.baseline()
    project.run("--seed", 2)
    project.sql("UPDATE results SET worst = limit_value * 0.99 WHERE run_id = 2")
    project.sql("UPDATE examples SET value = (SELECT worst FROM results WHERE id = result_id)")
    project.blocker("drift")


def waive(project, miss_cm):
    project.solver(miss_cm=miss_cm)
    failed, = (r for r in project.run(code=1)["properties"] if r["verdict"] == "fail")
    project.rigproof("waive", failed["worst_case"]["failure"], "--reason", "known", "--until",
                     "2099-01-01")


def test_waived_failure_passes_until_it_gets_worse(project):
    project.baseline()
    waive(project, 1)
    project.run("--label", "waived")
    assert kinds(project.gate()) == ["waived"]
    project.run("--seed", 2)
    assert kinds(project.gate("--baseline", "waived")) == ["waived"]
    project.solver(miss_cm=1.5)
    project.run(code=1)
    assert "got worse" in project.blocker("new_failure", "--baseline", "waived")["reason"]


def test_waiver_that_expired_before_the_run_or_after_it_blocks(project):
    waive(project, 1)
    project.baseline()
    run = project.run()["run"]
    project.gate()
    project.sql("UPDATE runs SET config = replace(config, '2099-01-01', '2020-01-01') WHERE id = ?",
                run)
    waiver, = json.loads((project.folder / "rigproof.json").read_text())["waivers"]
    project.configure(waivers=[{**waiver, "until": "2020-01-01"}])
    assert "expired after 2020-01-01" in project.blocker("waiver_expired")["reason"]
    project.run(code=1)
    assert "expired after 2020-01-01" in project.blocker("new_failure")["reason"]


@pytest.fixture
def timed(project):
    """A baseline with a benchmark, and a candidate's sweep that waits for its own."""
    project.baseline()
    project.bench("--label", "main")
    project.run()
    return project


def test_slower_stored_benchmark_blocks_on_one_machine_only(timed):
    run = timed.bench(steps=200)
    assert timed.blocker("slower")["name"] == REACH
    timed.sql("UPDATE runs SET machine = 'there' WHERE id = ?", run)
    assert kinds(timed.gate()) == ["other_machine"]
    timed.configure(policy={"block": {"other_machine": True}})
    assert "the candidate from 'there'" in timed.blocker("other_machine", code=3)["reason"]


@pytest.mark.parametrize("steps, paired, code, found", [
    (200, 1, 0, []), (100, 1.2, 1, ["slower"]), (200, 0.5, 0, ["faster"]),
    (100, "iif(process % 2, 0.7, 1.4)", 0, ["unsure"])])
def test_paired_verdict_decides_speed(timed, steps, paired, code, found):
    timed.bench("--slower-percent", 1000, steps=steps, paired=paired)
    assert kinds(timed.gate(code=code)) == found
    timed.configure(policy={"slower_percent": 25, "block": {"unsure": True}})
    timed.gate("--allow", "looser_limit", code=3 if found == ["unsure"] else 0)


def test_benchmark_that_is_missing_skipped_or_broken_blocks(timed):
    assert "every benchmark" in timed.blocker("missing")["reason"]
    run = timed.bench()
    timed.gate()
    for verdict, kind in ("skip", "skipped"), ("fail", "new_failure"):
        timed.sql("UPDATE benchmarks SET verdict = ? WHERE run_id = ?", verdict, run)
        assert timed.blocker(kind)["name"] == REACH
    timed.run()
    timed.bench(names=["reach.far"])
    assert [(c["kind"], c["name"]) for c in timed.blockers()] == [("missing", REACH),
                                                                  ("inconclusive", REACH)]


@pytest.mark.parametrize("policy, message", [
    ({"slower_precent": 3}, "did you mean 'slower_percent'"),
    ({"block": {"mising": False}}, "did you mean 'missing'"),
    ({"block": {"new_failure": False}}, "always blocks"), ({"block": {"drift": 0}}, "drift"),
    ({"drift_factor": 0.5}, "at least 1"), ({"drift_room_percent": 101}, "at most 100")])
def test_bad_policy_is_refused_with_its_line(project, policy, message):
    project.configure(policy=policy)
    key = json.dumps(next(iter(policy.get("block", policy))))
    lines = (project.folder / "rigproof.json").read_text().splitlines()
    number, = (i for i, line in enumerate(lines, 1) if key in line)
    for command in "run", "gate":
        said = project.rigproof.refuses(command)
        assert message in said and f"rigproof.json: line {number}:" in said


def test_policy_of_the_run_applies_where_there_is_no_config(project):
    project.configure(policy={"baseline": "trunk", "block": {"missing": False}})
    project.run("--label", "trunk")
    project.run("--suite", POSITION)
    (project.folder / "rigproof.json").unlink()
    assert kinds(project.gate("latest")) == ["missing"]
    (project.folder / "strict.json").write_text("{}")
    result = project.gate(2, "--baseline", "trunk", "--config", "strict.json", code=1)
    assert "differs from the run's" in result["notes"][0]


def test_compare_takes_the_baseline_first_and_reasons_are_what_blocks(project):
    project.baseline()
    project.solver(miss_cm=1e-3)
    project.run()
    result = project.rigproof.json("compare", "main", 2, code=1)
    assert result == project.gate("--baseline", "main", 2, code=1)
    reason, = result["reasons"]
    assert reason.startswith(f"drift: {POSITION}: the worst measure grew")
    assert project.rigproof.json("compare", 2, "main")["reasons"] == []
    assert "twice" in project.rigproof.refuses("compare", 1, 2, "--baseline", 1)
