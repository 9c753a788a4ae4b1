"""Drift is growth on an input that the baseline measured too."""
import re
import subprocess
import sys

import pytest
from gate_project import POSITION, TWO_BONE, kinds, project_fixture  # noqa: F401
from test_gate_false_passes import write_poses

CORNER = "1e-3 if z > 30 else 1e-10"


@pytest.fixture(autouse=True)
def one_property(project):
    project.configure(suites=[POSITION])


def first_x(project, *flags):
    """Of the target of a new run's first case."""
    project.run("--keep", "all", *flags)
    return project.sql("SELECT x FROM v_cases WHERE number = 0")[0][0]


def aimed_x(project):
    """Of a target that a new run meets only by aiming."""
    project.run("--keep", "all")
    return project.sql("SELECT x FROM v_cases WHERE aimed AND x NOT IN "
                       "(SELECT x FROM v_cases WHERE NOT aimed) ORDER BY number")[0][0]


@pytest.mark.parametrize("before, after", [
    ([], []), ([], ["--seed", 2]), (["--seed", 2], []), (["--seed", 2], ["--seed", 3]),
    (["--seed", 2], ["--seed", 2, "--cases", 300]), (["--seed", 2], ["--seed", 3, "--cases", 300])])
def test_growth_in_a_corner_blocks_under_any_seed_and_budget(project, before, after):
    project.baseline(*before, "--db", "old.db")
    project.solver(miss_cm=CORNER)
    project.run(*after)
    change = project.blocker("drift", "--baseline-db", "old.db")
    assert [change["before"], change["after"]] == pytest.approx([1e-10, 1e-3], rel=0.01)


def test_growth_on_inputs_that_the_baseline_never_met_does_not_block(project):
    project.configure(cases=40)
    x = first_x(project, "--seed", 2)
    project.solver(miss_cm=f"0.01 if x == {x!r} else 1e-10")
    project.baseline()
    project.run("--seed", 2)
    assert kinds(project.gate()) == ["unsure"]
    assert kinds(project.gate(2, "--baseline", 3)) == []
    project.sql("UPDATE inputs SET hash = 'earlier' WHERE run_id = 2")
    project.gate()
    project.configure(policy={"block": {"unsure": True}})
    assert "baseline's seed" in project.blocker("unsure", code=3)["reason"]


def test_a_peak_that_only_aiming_found_is_no_drift_under_the_same_seed(project):
    project.solver(miss_cm="1e-9 * abs(z)")
    x = aimed_x(project)
    project.solver(miss_cm=f"0.01 if x == {x!r} else 1e-9 * abs(x)")
    project.baseline()
    project.solver(miss_cm=f"0.01 if x == {x!r} else 1e-9 * abs(z)")
    project.run()
    assert kinds(project.gate()) == ["unsure"]


@pytest.mark.parametrize("peak_cm, words", [(0.02, "grew from 0.001 to 0.02"), (1, "now fails")])
def test_the_worst_input_of_a_baseline_at_hand_is_measured_again(project, peak_cm, words):
    project.solver(miss_cm="1e-9 * abs(z)")
    x = aimed_x(project)
    project.solver(miss_cm=f"1e-3 if x == {x!r} else 1e-9 * abs(z)")
    project.configure(policy={"baseline": "trunk"})
    project.run("--label", "trunk")
    project.solver(miss_cm=f"{peak_cm} if x == {x!r} else 1e-9 * abs(z)")
    project.run("--seed", 2)
    reason = project.blocker("drift")["reason"]
    assert words in reason
    for number in re.findall(r"replay (\d+)", reason):
        assert project.rigproof.json("replay", number, code=1)["value"] == pytest.approx(1, rel=0.1)


def test_single_precision_is_no_drift(project):
    project.configure(suites=["arm.reach"])
    project.solver(miss_cm=0)
    project.baseline()
    project.configure(subject_cmd=None, subject=str(TWO_BONE))
    project.run()
    for runs in (1, 2), (2, 1):
        assert not {"drift", "unsure", "improved"} & set(
            kinds(project.rigproof.json("compare", *runs, code=None)))


def test_a_reference_case_that_now_fails_blocks(project):
    x = first_x(project, "--label", "main")
    project.solver(miss_cm=f"1 if x == {x!r} else 1e-10")
    assert "--seed 1 shows it" in project.run("--seed", 2)["properties"][0]["warning"]
    assert "now fails" in project.blocker("drift")["reason"]


def test_merged_shards_have_the_peaks_of_the_whole_run(project):
    project.configure(cases=1200, seed=2)
    project.baseline()
    project.solver(miss_cm="1e-4 * abs(z)")
    whole = project.run()["run"]
    for shard in "1/2", "2/2":
        project.run("--shard", shard, "--db", "shards.db")
    project.rigproof("merge", "reports/rigproof.db", "shards.db")
    rows = project.sql("SELECT own, reference, reference_cases FROM peaks JOIN results ON id = "
                       "result_id JOIN v_runs ON run = run_id WHERE run >= ? AND NOT shards", whole)
    assert len(rows) == 2 and rows[0] == rows[1] and rows[0][2] > 0
    project.blocker("drift")


@pytest.mark.parametrize("old_runs, seed", [("1", 1), ("1", 2), ("1, 3", 1)])
def test_runs_of_an_older_release_still_show_drift(project, old_runs, seed):
    project.baseline()
    project.run("--seed", seed)
    project.solver(miss_cm=CORNER)
    project.run("--seed", seed)
    project.sql("DELETE FROM peaks WHERE result_id IN "
                f"(SELECT id FROM results WHERE run_id IN ({old_runs}))")
    assert kinds(project.gate(2)) == []
    project.blocker("drift")


def answer(project, *flags):
    """Runs on a file of the solver's answers."""
    def solve(*arguments):
        project.rigproof("arm", "cases", "-o", "cases.jsonl", *arguments)
        return subprocess.check_output([sys.executable, "-S", "solver.py"], cwd=project.folder,
                                       input=(project.folder / "cases.jsonl").read_bytes())

    (project.folder / "hello.json").write_bytes(solve("--cases", 1).splitlines()[0])
    (project.folder / "answers.jsonl").write_bytes(solve("--hello", "hello.json", *flags))
    project.run("--answers", "answers.jsonl", *flags)


def test_answer_files_share_inputs_only_under_one_seed(project):
    project.configure(subject_cmd=None, policy={"baseline": "1"})
    answer(project)
    answer(project, "--seed", 2)
    project.gate()
    project.solver(miss_cm=CORNER)
    answer(project, "--cases", 300)
    project.blocker("drift")
    project.solver(miss_cm=1e-3)
    answer(project, "--seed", 2)
    assert "most cases grew" in project.blocker("unsure", code=3)["reason"]
    project.gate("--allow", "drift")


def test_a_new_pose_is_no_drift_but_an_old_one_that_measures_more_is(project):
    project.bodies("sample", suites=["skin.named_travel"])
    project.configure(poses="poses", policy={"drift_factor": 2})
    write_poses(project, "poses", calm=0.01)
    project.baseline()
    write_poses(project, "poses", calm=0.01, bent=0.9)
    project.run()
    assert kinds(project.gate()) == ["unsure"]
    write_poses(project, "poses", calm=0.9, bent=0.01)
    project.run("--seed", 2)
    project.blocker("drift")
