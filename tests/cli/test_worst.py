"""Shrinking may come upon a larger measure than the sweep did. That case is then the worst."""
from gate_project import project_fixture  # noqa: F401
from test_shards import contents, outcome

# It misses high targets, and most where a straight arm is raised by a round 30 degrees.
MISS_CM = "(z > 21) * (1 + 9 * (abs(z - 29.6) < 1e-9))"
FLAGS = "--suite", "arm.reach.reported_error", "--cases", 600


def worst_of(run):
    result, = run["properties"]
    assert result["worst"] == result["worst_case"]["value"] == result["simplest_case"]["value"]
    return result["worst_case"]


def test_the_worst_is_never_smaller_than_the_simplest(project):
    project.solver(MISS_CM)
    worst = worst_of(project.run(*FLAGS, code=1))
    swept = project.sql("SELECT max(value) FROM examples WHERE role = 'worst' AND number >= 0")
    assert swept[0][0] < worst["value"] and worst["explanation"]
    assert "Simplest and worst input" in project.rigproof("report", code=None).stdout
    waiver, = project.rigproof.json("waive", worst["failure"], "--reason", "known", "--until",
                                    "2099-01-01", "--print")["waivers"]
    assert waiver["value"] == worst["value"]


def test_shards_merge_to_the_same_worst(project):
    project.solver(MISS_CM)
    whole = project.rigproof.json("run", *FLAGS, "--jobs", 2, "--db", "whole.db", code=1)
    for shard in 1, 2:
        project.run(*FLAGS, "--shard", f"{shard}/2", "--db", f"{shard}.db", code=1)
    merged = project.rigproof.json("merge", "merged.db", "1.db", "2.db", code=1)
    assert worst_of(merged) and outcome(merged) == outcome(whole)
    assert contents(project.folder / "merged.db") == contents(project.folder / "whole.db")
