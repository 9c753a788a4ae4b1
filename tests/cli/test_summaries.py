"""JUnit and Markdown, read back by other programs' parsers."""
import os
import re
import subprocess
from xml.etree import ElementTree

import pytest
from gate_project import POSITION, REACH, project_fixture  # noqa: F401

FILES = ("--junit", "out/junit.xml", "--markdown", "out/summary.md")
HOSTILE = ['<script>alert(1)<\\script>', '"; DROP TABLE runs; --', "`a``b` ``", "手_L *x* _y_",
           "a|b\\|c", "]]> &amp; [x](y) ![z](w)", "@team #1 www.example.invalid",
           "\x1b[2J\x07\x01", "x\n# y\n- z", os.fsdecode(b"\xff\xc3(")]


def junit(project):
    """Each test's group and name, with its problem's tag and message."""
    root = ElementTree.parse(project.folder / "out/junit.xml").getroot()
    suite, = root
    tests = {(test.get("classname"), test.get("name")):
             (test[0].tag, test[0].get("message")) if len(test) else ("pass", "") for test in suite}
    for problem in suite.findall("testcase/*"):
        # GitLab shows only the text. In an attribute, a line break reads as a space.
        assert problem.text.replace("\n", " ").startswith(problem.get("message"))
    tags = [tag for tag, _ in tests.values()]
    assert [int(suite.get(key)) for key in ("tests", "failures", "errors", "skipped")] == [
        len(tests), tags.count("failure"), tags.count("error"), tags.count("skipped")]
    return tests


def markdown(project):
    """The page as GitHub's parser builds it, with raw HTML let through."""
    html = subprocess.check_output(
        ["cmark-gfm", "--unsafe", "-e", "table", "-e", "autolink", "-e", "strikethrough",
         project.folder / "out/summary.md"])
    return ElementTree.fromstring(b"<page>" + html + b"</page>")


def text(element):
    return "".join(element.itertext())


def test_run_and_report_tell_failures_and_skips(project):
    project.configure(suites=[POSITION, "arm.reach.bone_lengths", "arm.blend.starts"])
    project.solver(miss_cm=1)
    project.run(*FILES, code=1)
    tests = junit(project)
    assert {name: tag for (_, name), (tag, _) in tests.items()} == {
        POSITION: "failure", "arm.reach.bone_lengths": "pass", "arm.blend.starts": "skipped"}
    assert "against a limit of 0.05 cm" in tests["properties", POSITION][1]
    page = markdown(project)
    assert text(page.find("h2")) == "rigproof run 1: fail"
    name, replay = map(text, page.findall("ul/li/code"))
    assert name == POSITION
    project.rigproof(*replay.split()[1:], code=1)
    project.rigproof("report", "--junit", "again.xml")
    assert (project.folder / "again.xml").read_text() == (project.folder / FILES[1]).read_text()


def test_run_that_did_not_pass_never_looks_green(project):
    project.run()
    project.sql("UPDATE results SET verdict = 'skip'")
    project.sql("UPDATE runs SET verdict = 'inconclusive'")
    project.rigproof("report", *FILES)
    assert ("error", "nothing was measured") in junit(project).values()
    project.run()
    project.sql("UPDATE runs SET verdict = NULL")
    project.rigproof("report", 2, *FILES)
    assert ("error", "the run is unfinished") in junit(project).values()
    project.run("--shard", "1/2", *FILES)
    assert "only shard 1 of 2" in text(markdown(project).find("h2"))
    assert ("skipped", "this is only shard 1 of 2") in junit(project).values()


def test_files_agree_with_the_gate(project):
    def problems():
        return {name: tag for (_, name), (tag, _) in junit(project).items() if tag != "pass"}

    project.gate(*FILES, code=3)
    assert set(problems().values()) == {"error"}
    project.baseline()
    project.run()
    bench = project.bench(paired="iif(process % 2, 0.7, 1.4)")
    project.sql("UPDATE benchmarks SET verdict = 'unsure' WHERE run_id = ?", bench)
    project.gate(*FILES)
    assert problems() == {} and len(junit(project)) == 3
    project.solver(miss_cm=1e-3)
    project.run("--suite", POSITION)
    project.bench(paired=1.2)
    result = project.gate(*FILES, code=1)
    assert problems() == {POSITION: "failure", REACH: "failure",
                          "3. missing: arm.reach.bone_lengths": "failure"}
    page = markdown(project)
    assert text(page.find("h2")) == "rigproof gate: fail"
    assert [text(item).split(": ", 1)[1] for item in page.iter("li")] == [
        change["reason"] for change in result["changes"]]
    assert project.rigproof.json("compare", code=1) == result
    assert project.rigproof.json("report", "--baseline", "main")["comparison"] == result


@pytest.mark.parametrize("name", HOSTILE, ids=range(len(HOSTILE)))
def test_hostile_names_stay_text(project, name):
    shown = "".join("\ufffd" if c in "\x1b\x07\x01\udcff\udcc3" else c for c in name)
    shown = shown.replace("\n", " ")
    project.rigproof("skin", "sample", "cross-hand", "-o", f"{name}.glb")
    project.bodies("sample", suites=["skin.lever"])
    project.run("--label", name)
    project.run(f"{name}.glb", "--suite", "skin.lever", code=1)
    project.sql("UPDATE results SET reason = CAST(? AS TEXT) WHERE run_id = 2", os.fsencode(name))
    for command, code in (["report"], 0), (["gate", "--baseline", name], 1):
        said = project.rigproof(*command, *FILES, code=code).stdout
        assert not set(said) & set("\x1b\x07\x01")
        tag, message = junit(project)[f"{shown}.glb", "skin.lever"]
        assert tag == "failure" and shown in message
        page = markdown(project)
        assert {node.tag for node in page.iter()} <= {"page", "h2", "h3", "p", "ul", "li", "strong",
                                                      "code"}
        assert any(f"skin.lever on {shown}.glb: {shown}; measured" in text(item)
                   for item in page.findall("ul/li"))
    assert f"({shown})" in text(page) and f"{shown}.glb: {shown};" in said


def test_long_summary_fits_a_comment(project):
    project.baseline()
    project.run()
    project.sql("WITH RECURSIVE n(i) AS (SELECT 1 UNION SELECT i + 1 FROM n WHERE i < 500) "
                "INSERT INTO results (run_id, name, claim, unit, is_rate, verdict, cases, failures,"
                " discards, warnings, events, remembered, remembered_failures) "
                "SELECT 1, i || ?, '', '', 0, 'pass', 1, 0, 0, 0, 0, 0, 0 FROM n", "x" * 5000)
    assert "and 488 more" in project.rigproof("gate", *FILES, code=1).stdout
    assert (project.folder / FILES[3]).stat().st_size < 65536
    assert text(markdown(project).findall("ul/li")[-1]) == "and 460 more"
    assert project.rigproof("compare", code=1).stdout.count(" missing: ") == 500


def test_summary_never_replaces_an_input(project):
    project.rigproof("skin", "sample", "-o", "hero.glb")
    project.bodies("hero.glb", suites=["skin.lever"])
    project.baseline()
    for path in "hero.glb", "rigproof.json", "reports/rigproof.db":
        before = (project.folder / path).read_bytes()
        for command in "run", "gate", "report":
            assert "is an input" in project.rigproof.refuses(command, "--junit", f"./{path}")
        assert (project.folder / path).read_bytes() == before
    assert "is a folder" in project.rigproof.refuses("run", "--markdown", "reports")
    assert "different files" in project.rigproof.refuses("gate", "--junit", "x", "--markdown", "x")


def merged(project, *inputs, code):
    """What each file says after a merge over the files of a run that passed."""
    project.rigproof("report", "--db", "pass.db", *FILES, "--out", "out")
    project.rigproof("merge", "all.db", *inputs, *FILES, "--out", "out", code=code)
    page = (project.folder / "out/index.html").read_text()
    return ({problem for problem in junit(project).values() if problem[0] != "pass"},
            text(markdown(project).find("h2")).split(": ")[1], re.search("<h1>(.*?)<", page)[1])


def test_merge_of_shards_leaves_no_earlier_summary(project):
    project.run("--db", "pass.db")
    project.configure(cases=1024)
    project.solver(miss_cm=1)
    for shard in 1, 2:
        project.run("--shard", f"{shard}/2", "--db", f"{shard}.db", code=1)
    assert merged(project, "1.db", code=3) == (
        {("error", "1 of 2 shards is missing: 2")}, "unfinished", "unfinished")
    ((tag, message),), verdict, _ = merged(project, "absent.db", code=2)
    assert (tag, verdict) == ("error", "unfinished") and "absent.db" in message
    for inputs in ["2.db"], ["1.db", "2.db"], ["all.db"]:
        ((tag, _),), *verdicts = merged(project, *inputs, code=1)
        assert (tag, verdicts) == ("failure", ["fail", "fail"])


def test_merge_of_whole_runs_tells_the_worst_of_the_newest(project):
    project.solver(miss_cm=1)
    for name in "fail.db", "mended.db":
        project.run("--db", name, code=1)
    project.solver()
    for name in "mended.db", "pass.db", "reports/rigproof.db", "reports/rigproof.db":
        project.run("--db", name)
    project.sql("UPDATE runs SET verdict = NULL WHERE id = 2")
    killed = "reports/rigproof.db"
    for inputs, verdict, tags in [(["fail.db", "pass.db"], "fail", ["failure"]),
                                  (["pass.db", "fail.db", killed], "fail", ["failure"]),
                                  (["pass.db", killed], "unfinished", ["error"]),
                                  (["mended.db"], "pass", [])]:
        problems, *verdicts = merged(project, *inputs, code=0)
        assert ([tag for tag, _ in problems], verdicts) == (tags, [verdict] * 2)
    assert merged(project, "all.db", code=3)[1:] == ("unfinished", "unfinished")
    before = (project.folder / "all.db").read_bytes()
    project.rigproof.refuses("merge", "all.db", "absent.db", "--junit", "all.db")
    assert (project.folder / "all.db").read_bytes() == before
    project.rigproof("merge", "copy/all.db", "fail.db")
    assert os.listdir(project.folder / "copy") == ["all.db"]
