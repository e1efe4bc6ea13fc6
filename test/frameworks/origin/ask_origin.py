"""Writes the pipeline's trace to the given file, and prints what Origin's ablation makes of it."""

import json
import sys
from pathlib import Path

from aevyra_origin.ablation import run_ablation

import pipeline
from runner import judge, runner

file, placeholder = sys.argv[1:]
trace = pipeline.run("Three lamps, please", {})
Path(file).write_text(trace.to_json(), encoding="utf-8")
result = run_ablation(
    trace=trace,
    score=judge(trace),
    runner=runner,
    judge=judge,
    placeholder=placeholder,
    score_range=(0, 10),
)
print(json.dumps([culprit.to_dict() for culprit in result["culprits"]]))
