#!/usr/bin/env python3
"""Writes commands.md, properties.md and config.md in docs/ from the program's own tables.

usage: scripts/reference.py PROGRAM [FOLDER]
"""
import json
import subprocess
import sys
from collections import Counter
from pathlib import Path
from typing import Any

Row = dict[str, Any]

PROPERTIES = """# Properties

<!-- Written by scripts/reference.py. -->

[The config file](config.md) can change each limit, and the lengths of `skin.*` scale with the hand.
A property marked *fixed* goes through a list of cases, and the others
[draw theirs](sweeps.md#cases).
"""

FINDINGS = """These are the codes of `findings[]`, under the `skin` command that gives them.
Each is an error unless marked, and only an error fails.
"""

CONFIG = """# The config file

<!-- Written by scripts/reference.py. -->

Commands read `rigproof.json` in the current folder, or the file that `--config` names, and flags
override it. Paths start from the file's own folder. An unknown key, or a pattern that matches no
property, is an error.

```json
{
  "bodies": ["models", {"path": "models/imp.glb", "lacks": ["ring", "little"]}],
  "subject": "build/libsolver.so",
  "tolerance": {"cm": 0.05, "deg": 0.1},
  "ranges": {"wrist": {"flex_deg": [-80, 80]}}
}
```

Give at most one of `subject`, `subject_cmd` and `answers`. `limits` applies to the `skin` commands
as it does to `run`. [Skin checks](skin.md) explains `thresholds` and `ranges`, and
[Gating a release](gate.md) explains `policy` and `waivers`.

## Keys

Each has its flag and default. A dot stands for a nested object. A body's key may also stand in an
entry of `bodies`; a body takes its own entry, or else that of the nearest folder above it. The gate
stops a looser value as `looser_limit`; for a number with a dot in its key, that is a higher one
unless stated.
"""


def ask(program: str, *arguments: str) -> str:
    return subprocess.run([program, *arguments], check=True, stdout=subprocess.PIPE,
                          encoding="utf-8").stdout


def limit_of(row: Row) -> str:
    return "a measure" if row["measure"] else f"{row['limit']:g} {row['unit']}"


def claims(rows: list[Row]) -> str:
    """A limit that many of the rows share is given once, above them."""
    usual, uses = Counter(map(limit_of, rows)).most_common(1)[0]
    stated = usual if uses > 3 else None
    text = f"The limit is {stated} unless stated.\n\n" if stated else ""
    for row in rows:
        facts = "; ".join(filter(None, ["" if limit_of(row) == stated else limit_of(row),
                                        "" if row["generated"] else "fixed"]))
        text += f"- `{row['name']}`: {row['claim']}{facts and f' ({facts})'}\n"
    return text


def properties_page(program: str) -> str:
    members: dict[str, list[Row]] = {}
    listed = json.loads(ask(program, "list", "--json"))
    for row in listed["properties"]:
        words = row["name"].split(".")
        members.setdefault(".".join(words[:2]) if words[0] == "arm" else words[0], []).append(row)
    groups = {group: claims(rows) for group, rows in members.items()}
    groups["bench"] = "".join(f"- `{row['name']}`: {row['claim']}\n"
                              for row in listed["benchmarks"])
    codes: dict[str, str] = {}
    for rule in listed["rules"] + listed["run_rules"]:
        mark = "" if rule["severity"] == "error" else f" ({rule['severity']})"
        codes[rule["command"]] = codes.get(rule["command"], "") + (
            f"- `{rule['code']}`{mark}: {rule['meaning']}\n")
    groups["Findings"] = FINDINGS + "".join(
        f"\n### {name}\n\n{rows}" for name, rows in codes.items())
    return PROPERTIES + "".join(f"\n## {group}\n\n{rows}" for group, rows in groups.items())


def config_page(program: str) -> str:
    _, _, *rows = ([cell.strip() for cell in line.split("|")[1:-1]]
                   for line in ask(program, "help", "--format", "settings").splitlines())
    commands = ask(program, "help", "--format", "markdown")
    explained: dict[str, str] = {}
    as_flags: dict[str, list[str]] = {}
    for key, flag, default, unit, scope, looser, meaning in rows:
        if "." in key and looser == "higher":
            looser = ""
        facts = ", ".join(filter(None, [flag, f"{default} {unit}".strip(),
                                        looser and f"looser if {looser}"]))
        head = f"{key}{facts and f' ({facts})'}"
        if flag and f"`: {meaning}" in commands:
            as_flags.setdefault(scope, []).append(head)
        else:
            explained[scope] = explained.get(scope, "") + f"- {head}: {meaning}\n"
    return CONFIG + "".join(
        f"\n### For the {scope}\n\n{keys}\n"
        f"These mean the same as [their flags](commands.md): {', '.join(as_flags[scope])}.\n"
        for scope, keys in explained.items())


def main() -> None:
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    program = sys.argv[1]
    folder = Path(sys.argv[2]) if len(sys.argv) == 3 else Path(__file__).parents[1] / "docs"
    (folder / "commands.md").write_text(ask(program, "help", "--format", "markdown"), "utf-8")
    (folder / "properties.md").write_text(properties_page(program), "utf-8")
    (folder / "config.md").write_text(config_page(program), "utf-8")


if __name__ == "__main__":
    main()
