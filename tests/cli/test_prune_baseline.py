"""`prune` keeps the run that the gate would compare with."""
import pytest
from gate_project import project_fixture  # noqa: F401


@pytest.fixture
def stored(project):
    """Sweep 1 and bench 2 are of one commit, and runs 3 and 4 of the next."""
    project.configure(cases=2)
    project.first = project.commit()
    project.run()
    project.bench()
    project.commit()
    project.run()
    project.run()
    return project


@pytest.mark.parametrize("by_commit", [False, True])
def test_baseline_stays_with_its_bench(stored, by_commit):
    stored.configure(policy={"baseline": stored.first[:9] if by_commit else "1"})
    assert stored.rigproof.json("prune", "--keep", 0, "--dry-run")["removed"] == [3, 4]
    assert stored.rigproof.json("prune", "--keep", 1)["removed"] == [3]
    assert stored.rigproof.json("gate", code=None)["baseline"]["sweep"]["run"] == 1


def test_policy_is_found_from_another_folder_or_by_flag(stored):
    def removed(*args, **options):
        return stored.rigproof.json("prune", "--keep", 0, "--dry-run", *args, **options)["removed"]

    assert removed() == [1, 2, 3, 4]
    (stored.folder / "release.json").write_text('{"policy": {"baseline": "3"}}')
    assert removed("--config", "release.json") == [1, 2, 4]
    stored.configure(policy={"baseline": "4"})
    assert removed("--db", "rigproof.db", cwd=stored.folder / "reports") == [1, 2, 3]
    (stored.folder / "rigproof.json").write_text("{")
    assert "rigproof.json" in stored.rigproof.refuses("prune", "--keep", 0)
