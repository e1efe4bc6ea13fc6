from anthropic import Anthropic, beta_tool

from ferry import QUESTION, STREAMS, SYSTEM, TOOLS

runner = Anthropic().beta.messages.tool_runner(
    model="scripted",
    max_tokens=2048,
    thinking={"type": "enabled", "budget_tokens": 1024},
    system=[{"type": "text", "text": SYSTEM, "cache_control": {"type": "ephemeral"}}],
    messages=[{"role": "user", "content": QUESTION}],
    tools=[beta_tool(tool) for tool in TOOLS],
    stream=STREAMS,
)
for turn in runner:
    if STREAMS:
        print("".join(turn.text_stream), end="")
    else:
        print("".join(block.text for block in turn.content if block.type == "text"), end="")
