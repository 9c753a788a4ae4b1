"""The README and the guides work as written."""
import re
import shlex
import subprocess

import pytest

from conftest import PROGRAM, ROOT

# The pages of one guide are run in order, in one folder.
GUIDES = [["README.md"], ["docs/walkthrough.md", "docs/motion.md", "docs/gate.md"],
          ["docs/your-solver.md"]]
PAGES = ["README.md", "CHANGELOG.md",
         *sorted(f"docs/{page.name}" for page in (ROOT / "docs").glob("*.md"))]


def prose(path):
    return re.sub(r"^```.*?^```", "", path.read_text(), flags=re.M | re.S)


def anchors(path):
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-")
            for heading in re.findall(r"^#+ (.*)", prose(path), re.M)}


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    source = ROOT / page
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(source)):
        target = source.parent / path if path else source
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"
    assert page == "README.md" or f"]({page})" in (ROOT / "README.md").read_text()


def test_the_manual_stays_short():
    assert sum(len((ROOT / page).read_text().split()) for page in PAGES) <= 25_000


def follow(page, rigproof):
    """Runs a page's commands with the build under test, and returns what they print. Only
    scripts/test.sh is left out, since that runs this test."""
    rigproof.env["RIGPROOF_BUILD"] = str(PROGRAM.parent)
    checkout = shlex.quote(str(ROOT))
    script = "".join(re.findall(r"^```sh\n(.*?)^```", (ROOT / page).read_text(), re.M | re.S))
    assert script.count("rigproof ") >= 3
    script = script.replace(" rigproof/", f" {checkout}/")
    script = re.sub(r"^scripts/test\.sh.*", "", script, flags=re.M)
    script = re.sub(r"^scripts/", f"{checkout}/scripts/", script, flags=re.M)
    script = re.sub(r"^build/", '"$RIGPROOF_BUILD"/', script, flags=re.M)
    script = re.sub(r"^(.*) # exits (\d)\b.*", r'status=0; \1 || status=$?; test "$status" = \2',
                    script, flags=re.M)
    done = subprocess.run(["bash", "-euxc", script], cwd=rigproof.folder, env=rigproof.env,
                          capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr[-2000:]
    return done.stdout


@pytest.mark.parametrize("guide", GUIDES, ids=lambda pages: pages[0])
def test_the_commands_run_and_print_as_shown(guide, rigproof, tmp_path):
    for page in guide:
        printed = follow(page, rigproof)
        shown = "".join(re.findall(r"^```text\n(.*?)^```", (ROOT / page).read_text(), re.M | re.S))
        for piece in re.split(r"\.\.\.|\n", shown):
            assert piece.strip() in printed
    assert (tmp_path / "reports/index.html").exists()
