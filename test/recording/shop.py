"""What the recorded agents share: one task, one tool, and a way to write OTLP."""

import json

from google.protobuf.json_format import MessageToDict
from opentelemetry.exporter.otlp.proto.common.trace_encoder import encode_spans
from opentelemetry.sdk.resources import Resource
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter

MODEL = "scripted"
INSTRUCTIONS = "You track parcels for a bicycle shop."
QUESTION = "Where is parcel P-20417?"


def track_parcel(parcel: str) -> str:
    """Says where a parcel is."""
    return f"Parcel {parcel} left the Malmö depot on Tuesday morning."


def collecting_provider():
    exporter = InMemorySpanExporter()
    provider = TracerProvider(resource=Resource({"service.name": "shop"}))
    provider.add_span_processor(SimpleSpanProcessor(exporter))
    return provider, exporter


def write_otlp(exporter, name):
    write_json(MessageToDict(encode_spans(exporter.get_finished_spans())), name)


def write_json(value, name):
    with open(name, "w", encoding="utf-8") as file:
        json.dump(value, file, default=str)
