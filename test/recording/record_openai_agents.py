"""The OpenAI Agents SDK's own export, with a hand-off."""

import json

from agents import Agent, OpenAIChatCompletionsModel, Runner, function_tool, set_trace_processors
from agents.tracing.processor_interface import TracingExporter
from agents.tracing.processors import BatchTraceProcessor
from openai import AsyncOpenAI

import shop


class FileExporter(TracingExporter):
    def export(self, items):
        with open("openai-agents.jsonl", "a", encoding="utf-8") as file:
            file.writelines(json.dumps(item.export()) + "\n" for item in items)


processor = BatchTraceProcessor(FileExporter())
set_trace_processors([processor])
model = OpenAIChatCompletionsModel(shop.MODEL, AsyncOpenAI())
tracker = Agent(
    name="Tracker",
    instructions=shop.INSTRUCTIONS,
    tools=[function_tool(shop.track_parcel)],
    model=model,
)
desk = Agent(name="Desk", instructions="Pass each request on.", handoffs=[tracker], model=model)
Runner.run_sync(desk, shop.QUESTION)
processor.shutdown()
