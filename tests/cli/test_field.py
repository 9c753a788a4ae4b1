"""Public characters, and faults planted in one, get the verdicts that their tables give."""
import csv
import re

import pytest

from conftest import CORPUS
from verdict import check_blame, check_verdict

FIELD = CORPUS.parent / "field"


def rows(folder):
    """With no table there are none, and pytest skips the test."""
    table = FIELD / folder / f"{folder}.tsv"
    lines = table.read_text(encoding="utf-8").splitlines() if table.exists() else []
    return list(csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE))


def cases(table):
    return [pytest.param(row, id=row["file"]) for row in table]


def is_about_motion(row):
    return row["cause"] == "clip" or row["file"].startswith(("poses/", "morph-"))


@pytest.mark.parametrize("row", cases(rows("bodies")))
def test_a_public_character(rigproof, row):
    check_verdict(rigproof, FIELD / "bodies" / row["file"], row["verdict"], int(row["hands"]))


@pytest.mark.parametrize("row", cases(row for row in rows("faults") if not is_about_motion(row)))
def test_a_changed_character(rigproof, row):
    path = FIELD / "faults" / row["file"]
    errors = check_verdict(rigproof, path, row["verdict"], hands=2)
    if row["verdict"] == "fail":
        harm_cm = float(re.search(r"([\d.]+) cm", row["harm"])[1])
        check_blame(errors, path.stem, row["cause"], harm_cm)
