"""What a plain run must say of a body."""
import re

# The tool turns each joint through its own range, and the true harm is taken in everyday poses.
HARM_FACTOR = 2.5

# For each planted fault, here and in the field: what its finding's `where` must match.
PLACES = {
    "finger-on-wrist": "left ring finger",
    "stiff-finger": "right middle finger",
    "palm-on-thumb": "left (palm|hand)",
    "flank-on-forearm": "flank|trunk",
    "thigh-on-hand": "left (palm|hand|wrist)",
    "elbow-on-other-arm": "left elbow",
    "shoulder-seam": "left (shoulder|upper arm)",
    "sleeve-on-upper-arm": "left (forearm|wrist)",
    "glove-no-distal": "left .*(finger|hand)",
    "rigid-tip-wrong": "left ring finger",
    "dead-lod0": "right (hand|fingers)",
    "quantised-seam": "right (index and )?middle finger",  # the sample's seam crosses a web
    "draco-seam": "right middle finger",
    "forearm-bad-bind": "left (forearm|elbow)",
    "finger-pivots-outside": "right middle finger",
    "orphaned-finger": "right middle finger",
    "orphaned-hand": "left (hand|wrist)",
}


def check_verdict(rigproof, body, verdict, hands):
    """`warn` is a pass with a warning, and `either` a pass or a fail. Gives the errors."""
    assert len(rigproof.json("skin", "info", body)["hands"]) == hands
    run = rigproof.json("run", body, "--cases", 40, "--jobs", 1, code=None)
    allowed = {"warn": ["pass"], "either": ["pass", "fail"]}.get(verdict, [verdict])
    assert run["verdict"] in allowed, run.get("findings")
    severities = [finding["severity"] for finding in run["findings"]]
    assert ("error" in severities) == (run["verdict"] == "fail"), run["findings"]
    assert verdict != "warn" or "warning" in severities, run["findings"]
    return [finding for finding in run["findings"] if finding["severity"] == "error"]


def check_blame(errors, fault, cause, harm_cm):
    assert len(errors) <= 3, errors
    first = errors[0]
    assert first["cause"] == cause, errors
    assert re.search(PLACES[fault], first["where"]), first
    assert harm_cm / HARM_FACTOR <= (first["harm_cm"] or 0) <= harm_cm * HARM_FACTOR, first
