"""A tool loop on the bare OpenAI client, for instrumentations of that client."""

import json

from openai import OpenAI

import shop

SCHEMA = {"type": "object", "properties": {"parcel": {"type": "string"}}}
TOOLS = [{"type": "function", "function": {"name": "track_parcel", "parameters": SCHEMA}}]


def answer(question, track_parcel):
    messages = [
        {"role": "system", "content": shop.INSTRUCTIONS},
        {"role": "user", "content": question},
    ]
    while True:
        response = OpenAI().chat.completions.create(model=shop.MODEL, messages=messages, tools=TOOLS)
        reply = response.choices[0].message
        if not reply.tool_calls:
            return reply.content
        messages = [*messages, reply.model_dump(exclude_none=True)]
        for call in reply.tool_calls:
            result = track_parcel(**json.loads(call.function.arguments))
            messages.append({"role": "tool", "tool_call_id": call.id, "content": result})
