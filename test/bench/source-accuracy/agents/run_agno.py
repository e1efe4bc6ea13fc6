import importlib

from agno.agent import Agent
from agno.db.in_memory import InMemoryDb
from agno.models.openai import OpenAIChat
from agno.team import Team
from pydantic import BaseModel
from scenario import QUESTION, URL, defined, scenario

TOOLKITS = {
    "calculator": "CalculatorTools",
    "csv_toolkit": "CsvTools",
    "file": "FileTools",
    "hackernews": "HackerNewsTools",
    "python": "PythonTools",
    "shell": "ShellTools",
    "sleep": "SleepTools",
    "reasoning": "ReasoningTools",
    "user_control_flow": "UserControlFlowTools",
}


class Count(BaseModel):
    oars: int


def made(kind, **settings):
    model = OpenAIChat(id="scripted", base_url=URL, api_key="none")
    return kind(model=model, telemetry=False, **settings)


def with_toolkit(module, name):
    toolkit = getattr(importlib.import_module(f"agno.tools.{module}"), name)()
    toolkit.add_instructions = True
    for tool, function in toolkit.functions.items():
        defined(tool, function.entrypoint)
    made(Agent, tools=[toolkit]).run(QUESTION)


def ask(kind, **settings):
    scenario(lambda: made(kind, **settings).run(QUESTION, user_id="cox"))


for module, name in TOOLKITS.items():
    scenario(lambda: with_toolkit(module, name))
members = [made(Agent, name=name, role="Knows the river well.") for name in ["Cox", "Coach"]]
ask(Agent, instructions=["Count spare oars too."], markdown=True, expected_output="One number only.")
ask(Agent, output_schema=Count, use_json_mode=True)
ask(Agent, db=InMemoryDb(), enable_agentic_memory=True, read_chat_history=True)
ask(Agent, db=InMemoryDb(), update_memory_on_run=True, enable_session_summaries=True)
ask(Agent, session_state={"boats": 9}, enable_agentic_state=True, read_tool_call_history=True)
ask(Team, members=members, markdown=True)
for mode in ["route", "broadcast", "tasks"]:
    ask(Team, members=members, mode=mode, max_iterations=1)
