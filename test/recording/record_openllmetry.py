"""OpenLLMetry's OpenAI instrumentation, printed by the console exporter."""

from opentelemetry.instrumentation.openai import OpenAIInstrumentor
from opentelemetry.sdk.trace.export import ConsoleSpanExporter

import plain_agent
import shop

provider, exporter = shop.collecting_provider()
OpenAIInstrumentor().instrument(tracer_provider=provider)
with provider.get_tracer("shop").start_as_current_span("answer"):
    plain_agent.answer(shop.QUESTION, shop.track_parcel)
with open("openllmetry-console.log", "w", encoding="utf-8") as file:
    ConsoleSpanExporter(out=file).export(exporter.get_finished_spans())
