"""Plans a function, then writes it. A team note is wrong, so the code fails its tests."""

import json
import os

from openai import OpenAI

MODEL = os.environ.get("MODEL", "scripted-stand-in")
TASK = "Write median(values), which returns the median of a list of numbers."
NOTES = [
    "Do not change a list that the caller passed in.",
    "When the count is even, the median is the lower of the two middle values.",
]
PLANNER = "You are the planner. List the steps to write the function, following the team's notes."
CODER = "You are the coder. Follow the plan exactly. Reply with Python code and nothing else."

client = OpenAI(api_key=os.environ.get("OPENAI_API_KEY", "none"))


def ask(system: str, user: str) -> str:
    messages = [{"role": "system", "content": system}, {"role": "user", "content": user}]
    return client.chat.completions.create(model=MODEL, messages=messages).choices[0].message.content


def run(task: str, overrides: dict) -> dict:
    """Returns the run as an AgentTrace. A step named in `overrides` gives that output instead."""
    nodes = []

    def step(name, kind, given, work, **more):
        output = overrides[name] if name in overrides else work(given)
        nodes.append(dict(id=name, name=name, kind=kind, input=given, output=output, **more))
        return output

    notes = step("team_notes", "retrieve", task, lambda _: NOTES)
    brief = "\n".join([task, "Team notes:", *(notes or [])])
    plan = step("planner", "reason", brief, lambda text: ask(PLANNER, text), prompt_id="planner")
    step("coder", "reason", f"Plan:\n{plan}", lambda text: ask(CODER, text), prompt_id="coder")
    return {"nodes": nodes}


if __name__ == "__main__":
    print(json.dumps(run(TASK, {}), indent=2))
