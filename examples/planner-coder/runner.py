"""Culprit blanks one step at a time through runner(), and judge() scores the result."""

import re
import subprocess
import sys

import pipeline

TESTS = """
assert median([3, 1, 2]) == 2
assert median([4, 1, 3, 2]) == 2.5
"""


def runner(trace, overrides):
    return pipeline.run(pipeline.TASK, overrides)


def judge(trace):
    """Three tiers tell a step that does harm from one that the run merely needs."""
    nodes = (trace if isinstance(trace, dict) else trace.to_dict())["nodes"]
    code = re.sub(r"^```\w*$", "", nodes[-1]["output"] or "", flags=re.MULTILINE)
    if not runs(f"{code}\nmedian([1])"):
        return 0.0
    return 1.0 if runs(f"{code}\n{TESTS}") else 0.4


def runs(program: str) -> bool:
    # This runs what the model wrote. Put it in a sandbox if you do not trust the model.
    command = [sys.executable, "-I", "-c", program]
    try:
        done = subprocess.run(command, capture_output=True, timeout=10)
    except subprocess.TimeoutExpired:
        return False
    return done.returncode == 0
