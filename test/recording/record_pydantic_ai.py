"""Pydantic AI, which writes the current GenAI conventions."""

from pydantic_ai import Agent
from pydantic_ai.models.instrumented import InstrumentationSettings
from pydantic_ai.models.openai import OpenAIChatModel

import shop

provider, exporter = shop.collecting_provider()
Agent.instrument_all(InstrumentationSettings(tracer_provider=provider))
agent = Agent(OpenAIChatModel(shop.MODEL), instructions=shop.INSTRUCTIONS, tools=[shop.track_parcel])
agent.run_sync(shop.QUESTION)
shop.write_otlp(exporter, "pydantic-ai.json")
