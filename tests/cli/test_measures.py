"""A measure has no limit, so it is reported and followed but never counted as a pass."""
import pytest
from gate_project import kinds, project_fixture  # noqa: F401
from test_run import plots
from test_summaries import FILES, junit

MEASURE = "skin.random_collapse"


@pytest.fixture
def measured(project):
    project.bodies("sample:sound", suites=["skin.lever", MEASURE])
    return project


def test_no_output_counts_a_measure_as_a_pass(measured):
    lever, measure = measured.run(*FILES)["properties"]
    assert (lever["verdict"], lever["measure"]) == ("pass", False)
    assert (measure["verdict"], measure["measure"], measure["limit"]) == ("skip", True, None)
    assert 0 < measure["worst"] < 1 and measure["cases"] == 200
    assert measured.sql("SELECT verdict, limit_value, worst FROM v_results WHERE property = ?",
                        MEASURE) == [("skip", None, measure["worst"])]
    tag, message = junit(measured)["sample:sound", MEASURE]
    assert tag == "skipped" and f"measured {measure['worst']:.4g} of volume lost" in message
    told = measured.rigproof("report").stdout
    assert f"measured     {MEASURE}" in told
    for text in (told, (measured.folder / "out/summary.md").read_text(),
                 (measured.folder / "reports/index.html").read_text()):
        assert "1 passed, 1 measured" in text
    [listed] = measured.rigproof.json("list", MEASURE)["properties"]
    assert (listed["measure"], listed["limit"]) == (True, None)
    assert "a measure, with no limit" in measured.rigproof("list", MEASURE).stdout


def test_its_histogram_is_drawn_without_a_limit(rigproof, tmp_path):
    assert rigproof("run", "sample:sound", "--suite", MEASURE).stderr == ""
    [plot] = plots(tmp_path / "reports/index.html")
    assert "of volume lost" in plot and "limit<" not in plot and ">limit" not in plot


def test_measures_alone_exit_0_with_nothing_counted_as_passed(measured):
    measured.configure(suites=[MEASURE])
    measured.baseline()
    assert "(1 measured)" in measured.rigproof("run").stdout
    assert kinds(measured.gate()) == []


def test_a_limit_makes_it_a_check_and_dropping_the_limit_is_looser(measured):
    measured.configure(limits={MEASURE: 0.01})
    assert measured.run(code=1)["properties"][1]["verdict"] == "fail"
    measured.configure(limits={MEASURE: 0.9})
    judged = measured.baseline()["properties"][1]
    assert (judged["verdict"], judged["measure"], judged["limit"]) == ("pass", False, 0.9)
    measured.configure(limits=None)
    measured.run()
    assert measured.blocker("looser_limit")["name"] == MEASURE


@pytest.mark.parametrize("before, after, found", [
    (0.5, 0.9, ["drift"]), (0.5, 0.7, []), (0.001, 0.05, []), (0.9, 0.5, ["improved"])])
def test_a_measure_drifts_as_a_share_of_the_whole(measured, before, after, found):
    measured.plant(measured.baseline()["run"], MEASURE, before)
    measured.plant(measured.run()["run"], MEASURE, after)
    assert kinds(measured.gate(code=int(found == ["drift"]))) == found


def test_a_measure_that_is_left_out_is_missing(measured):
    measured.baseline()
    measured.run("--suite", "skin.lever")
    assert measured.blocker("missing")["name"] == MEASURE


def test_shards_merge_into_the_same_measure(measured):
    measured.configure(cases=1100)
    whole = measured.run()["properties"]
    for shard in "1/2", "2/2":
        measured.run("--shard", shard, code=None)
    database = "reports/rigproof.db"
    assert measured.rigproof.json("merge", database, database)["properties"] == whole
