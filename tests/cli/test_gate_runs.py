"""Which runs the gate takes for the candidate and the baseline. A wrong choice is a false pass."""
import shutil

import pytest
from gate_project import TWO_BONE, kinds, project_fixture  # noqa: F401


def undecided(project, *args):
    return project.blocker("inconclusive", *args, code=3)["reason"]


def ids(side):
    return tuple(side[kind] and side[kind]["run"] for kind in ("sweep", "bench"))


def test_nothing_measured_or_no_baseline_is_inconclusive(project):
    assert "nothing was measured" in project.blockers(code=3)[0]["reason"]
    assert not (project.folder / "reports").exists()
    project.run()
    assert "no finished run 'main'" in undecided(project)
    assert "does not exist" in undecided(project, "--baseline-db", "absent.db")
    assert "no run 'typo'" in undecided(project, "typo", "--baseline", 1)
    project.rigproof("compare", code=3)
    project.rigproof.refuses("gate", "--baseline-db", "solver.py")


def test_run_is_never_its_own_baseline(project):
    project.baseline()
    project.baseline()
    project.bench("--label", "main")
    shutil.copy(project.folder / "reports/rigproof.db", project.folder / "copy.db")
    project.rigproof("run", "--db", "merged.db")
    project.rigproof("merge", "merged.db", "copy.db")
    for args in ([], ["--baseline", 2], ["--baseline", 3], ["--baseline", "latest"],
                 ["--baseline-db", "copy.db"],
                 ["--baseline-db", "merged.db", "--baseline", "main"]):
        assert "the candidate itself" in undecided(project, *args)
    project.gate("--baseline", 1)


@pytest.mark.parametrize("run", [3, 4])
def test_unfinished_candidate_does_not_give_way_to_an_older_one(project, run):
    project.baseline()
    project.run("--label", "pr")
    project.run("--label", "pr")
    project.bench("--label", "pr")
    project.sql("UPDATE runs SET verdict = NULL WHERE id = ?", run)
    for args in [], ["pr"], ["latest"]:
        assert f"run {run} is unfinished" in undecided(project, *args)


def test_unfinished_run_is_no_baseline(project):
    project.baseline()
    project.baseline()
    project.run()
    project.sql("UPDATE runs SET verdict = NULL WHERE id = 2")
    result = project.gate()
    assert ids(result["baseline"]) == (1, None) and "Run 2 is newer" in result["notes"][0]
    assert "no baseline" in undecided(project, "--baseline", 2)


def test_shards_count_only_once_merged(project):
    project.configure(cases=600)
    project.baseline()
    project.run("--shard", "1/2")
    assert "only shard 1 of 2" in undecided(project)
    assert "no baseline" in undecided(project, 1, "--baseline", 2)
    project.run("--shard", "2/2")
    project.rigproof("merge", "reports/rigproof.db", "reports/rigproof.db")
    assert kinds(project.gate()) == []


def test_baseline_by_commit_and_from_another_database(project):
    base = project.commit()
    project.run()
    project.solver(miss_cm=1e-3)
    project.run()
    shutil.copy(project.folder / "reports/rigproof.db", project.folder / "old.db")
    project.commit()
    project.run()
    assert ids(project.gate("--baseline", base[:9], code=1)["baseline"]) == (1, None)
    project.run("--db", "new.db")
    project.blocker("drift", "--db", "new.db", "--baseline-db", "old.db", "--baseline", base)
    assert ids(project.gate("--db", "new.db", "--baseline-db", "old.db")["baseline"]) == (2, None)
    project.sql("UPDATE runs SET git_commit = 'abcdef0' || id")
    assert "more than one commit" in project.rigproof.refuses("gate", "--baseline", "abcdef0")


def test_run_of_an_earlier_commit_does_not_pass_for_this_one(project):
    project.commit()
    project.baseline()
    project.run()
    project.gate()
    project.commit()
    assert "is checked out" in undecided(project)
    project.gate(2)


def test_sweep_and_bench_go_together_only_when_neither_is_stale(project):
    project.baseline()
    project.bench("--label", "main")
    project.run()
    project.bench()
    result = project.gate()
    assert (ids(result["baseline"]), ids(result["candidate"])) == ((1, 2), (3, 4))
    project.bench()
    assert "every property" in project.blocker("missing")["reason"]
    project.run()
    assert "every benchmark" in project.blocker("missing")["reason"]
    project.bench("--label", "other")
    assert ids(project.gate(code=1)["candidate"]) == (None, 7)
    assert ids(project.gate(6, code=1)["candidate"]) == (6, None)


def test_bench_may_be_repeated_at_a_clean_commit(project):
    project.commit()
    project.baseline()
    project.run()
    project.bench(paired=1.2)
    project.blocker("slower")
    project.bench(paired=1)
    assert ids(project.gate()["candidate"]) == ids(project.gate(2)["candidate"]) == (2, 4)
    project.solver(miss_cm=1)
    project.bench(paired=1)
    assert ids(project.gate(code=1)["candidate"]) == (None, 5)


def test_solver_rebuilt_between_sweep_and_bench_is_noticed(project):
    project.baseline()
    project.run()
    project.bench()
    project.sql("INSERT INTO inputs SELECT 2, kind, path, 'other' FROM inputs WHERE run_id = 3")
    assert "different builds" in undecided(project)


def test_solver_paired_with_itself_says_nothing_of_speed(project):
    project.baseline()
    project.run()
    project.bench("--against", TWO_BONE)
    assert "paired with itself" in undecided(project, "--allow", "slower")


def test_failed_bench_before_the_sweep_is_not_lost(project):
    project.baseline()
    project.bench(paired=1.2)
    project.sql("UPDATE runs SET verdict = 'fail' WHERE id = 2")
    project.run()
    assert "bench 2 failed" in undecided(project)


def test_baseline_of_benchmarks_alone_vouches_for_no_property(project):
    project.bench("--label", "main")
    project.bench()
    assert project.gate()["benchmarks_compared"] == 1
    project.run()
    project.bench()
    assert "only benchmarks" in undecided(project)
