#!/usr/bin/env python3
"""Writes commands.md, properties.md and config.md in docs/ from the program's own tables.

usage: scripts/reference.py PROGRAM [FOLDER]
"""
import json
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path
from typing import Any

Row = dict[str, Any]

# These commands link to the page that explains them, in place of the details in their --help.
GUIDES = {
    "init": "config.md#what-init-writes",
    "run": "walkthrough.md",
    "replay": "sweeps.md#replaying-a-failure",
    "bench": "benchmarks.md",
    "waive": "gate.md#waivers",
    "compare": "gate.md",
    "gate": "gate.md",
    "report": "report.md",
    "merge": "gate.md#shards",
    "history": "gate.md#history",
    "arm pose": "arm.md#pose",
    "arm jack": "arm.md#the-jack-in",
    "arm scenario": "arm.md#scenarios",
    "arm serve": "protocol.md",
    "arm cases": "protocol.md",
    "arm import": "arm.md#importing-an-arm",
    "skin stretch": "skin.md#faults-in-a-pose",
    "skin displacement": "skin.md#faults-in-a-pose",
    "skin prove": "skin.md#proof",
    "skin lint": "skin.md#lint",
    "skin lever": "skin.md#levers",
    "skin ownership": "skin.md#ownership",
    "skin canonical-rest": "formats.md#pose-files",
    "skin clips": "motion.md#clips",
    "skin sync": "motion.md#the-poses-that-you-ship",
    "skin repair": "repair.md",
    "skin diff": "gate.md#what-moved",
    "skin motion": "motion.md",
    "skin render": "skin.md#pictures",
    "bench-worker": "benchmarks.md#the-worker-protocol",
}

# A finding that has a row in one of these pages' tables is not defined a second time.
RULE_PAGES = {"lint": "skin.md#lint", "stretch": "skin.md#faults-in-a-pose", "motion": "motion.md"}

# These test rigproof's own code, never a user's solver or body.
INTERNAL_GROUPS = ("arm.controller", "tools", "selftest")

DOCS = Path(__file__).parents[1] / "docs"

PROPERTIES = """# Properties

<!-- Written by scripts/reference.py. -->

[The config file](config.md) can change each limit, and the lengths of `skin.*` scale with the hand.
Those of `arm.*` are for a [strict](your-solver.md#what-is-judged) solver.
A *fixed* property goes through a list of cases, and the others [draw theirs](sweeps.md#cases).
A limit stated neither beside nor above a property is 0 faults.
"""

FINDINGS = """The codes of `findings[]`, by `skin` command, are errors unless marked.
Only errors fail.
"""

CONFIG = """# The config file

<!-- Written by scripts/reference.py. -->

Commands read `./rigproof.json`, or `--config`, and flags override it. Paths start from the file's
own folder. An unknown key, or a pattern that matches no property, is an error.

```json
{
  "bodies": ["models", {"path": "models/imp.glb", "lacks": ["ring", "little"]}],
  "subject": "build/libsolver.so",
  "skip": ["arm.path.*"],
  "ranges": {"wrist": {"flex_deg": [-80, 80]}}
}
```

Give at most one of `subject`, `subject_cmd` and `answers`. [Skin checks](skin.md) explains
`thresholds` and `ranges`, and [Gating](gate.md) `policy` and `waivers`.

## What `init` writes

It lists each body with hands, the nearest folder of poses that fit its names and axes, and the
first rig file. A file of clips goes to the nearest bodies with its skeleton, and `Hero@Run.fbx` to
`Hero`. A finger with bones but no mesh goes in `lacks`. Poses are staged if their path has
`staged`, `staging` or `draft` in it, or their folder's name ends in `wip`. It skips hidden folders,
links and build output such as `node_modules` or Unity's `Library`, and never overwrites a config.

## Keys

Each has its flag and default. A dot stands for a nested object. A body's key may also stand in an
entry of `bodies`; a body takes its own entry, or else that of the nearest folder above it. The gate
stops a looser value as `looser_limit`; for a number with a dot in its key, that is a higher one
unless stated.
"""


def ask(program: str, *arguments: str) -> str:
    return subprocess.run([program, *arguments], check=True, stdout=subprocess.PIPE,
                          encoding="utf-8").stdout


def each_option_once(text: str) -> str:
    """An option that means what it did when last given is not explained again."""
    last: dict[str, str] = {}
    lines = []
    for line in text.splitlines(keepends=True):
        option = line.split(": ")[0]
        repeated = line.startswith("- `") and last.get(option) == line
        last[option] = line
        lines.append(f"{option}: As above\n" if repeated else line)
    return "".join(lines)


def commands_page(program: str) -> str:
    page, shared = ask(program, "help", "--format", "markdown").split("\n## Shared options\n")
    for name, guide in GUIDES.items():
        page, found = re.subn(rf"^(## `{name}(?: [^a-z].*)?`\n\n)(.*)\.\n(?:(?!\n- |\n## ).*\n)*",
                              rf"\1[\2]({guide}).\n", page, flags=re.M)
        if not found:
            sys.exit(f"GUIDES names '{name}', which is no command")
    page = page.replace("adds an example", "adds details and an example")
    return f"{each_option_once(page)}\n## Shared options\n{each_option_once(shared)}"


def code(name: str) -> str:
    return f"`{name}`"


def limit_of(row: Row) -> str:
    return "a measure" if row["measure"] else f"{row['limit']:g} {row['unit']}"


def claims(rows: list[Row]) -> str:
    """A limit that several rows share is given once, above them."""
    by_limit: dict[str, list[Row]] = {"0 faults": []}
    uses = Counter(map(limit_of, rows))
    for row in rows:
        limit = limit_of(row)
        by_limit.setdefault(limit if uses[limit] > 2 else "0 faults", []).append(row)
    text = ""
    for limit, members in by_limit.items():
        text += "" if limit == "0 faults" else f"\nLimit {limit}:\n\n"
        for row in members:
            facts = "; ".join(filter(None, ["" if limit_of(row) == limit else limit_of(row),
                                            "" if row["generated"] else "fixed"]))
            text += f"- `{row['name']}`: {row['claim']}{facts and f' ({facts})'}\n"
    return text.lstrip()


def codes(command: str, rules: list[Row]) -> str:
    link = RULE_PAGES.get(command)
    page = (DOCS / link.split("#")[0]).read_text("utf-8") if link else ""
    tabled = "".join(re.findall(r"^\| (`.*?) \|", page, re.M))
    text, elsewhere = "", []
    for rule in rules:
        name = code(rule["code"])
        head = name if rule["severity"] == "error" else f"{name} ({rule['severity']})"
        if name in tabled:
            elsewhere.append(head)
        else:
            text += f"- {head}: {rule['meaning']}\n"
    return text + (f"- [With their rules]({link}): {', '.join(elsewhere)}\n" if elsewhere else "")


def properties_page(program: str) -> str:
    members: dict[str, list[Row]] = {}
    listed = json.loads(ask(program, "list", "--json"))
    for row in listed["properties"]:
        words = row["name"].split(".")
        members.setdefault(".".join(words[:2]) if words[0] == "arm" else words[0], []).append(row)
    groups = {group: claims(rows) for group, rows in members.items()
              if group not in INTERNAL_GROUPS}
    groups["Internal"] = "These test rigproof itself; `rigproof list` gives their claims.\n\n" + (
        "".join(f"- {', '.join(code(row['name']) for row in members[group])}\n"
                for group in INTERNAL_GROUPS))
    groups["bench"] = "".join(f"- `{row['name']}`: {row['claim']}\n"
                              for row in listed["benchmarks"])
    rules: dict[str, list[Row]] = {}
    for rule in listed["rules"] + listed["run_rules"]:
        rules.setdefault(rule["command"], []).append(rule)
    groups["Findings"] = FINDINGS + "".join(
        f"\n### {command}\n\n{codes(command, rows)}" for command, rows in rules.items())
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
    folder = Path(sys.argv[2]) if len(sys.argv) == 3 else DOCS
    (folder / "commands.md").write_text(commands_page(program), "utf-8")
    (folder / "properties.md").write_text(properties_page(program), "utf-8")
    (folder / "config.md").write_text(config_page(program), "utf-8")


if __name__ == "__main__":
    main()
