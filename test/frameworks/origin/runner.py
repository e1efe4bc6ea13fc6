"""A runner file as Origin documents it, with nothing in it for Culprit."""

from aevyra_witness import AgentTrace

import pipeline


def runner(trace: AgentTrace, overrides: dict) -> AgentTrace:
    # Only the real package has these, and only a faithful copy of the trace has their values.
    assert trace.optimize_prompt_ids == ["reader"]
    assert trace.to_trace_text() == pipeline.run(trace.metadata["order"], {}).to_trace_text()
    return pipeline.run(trace.metadata["order"], overrides)


def judge(trace: AgentTrace) -> float:
    quote = trace.by_id("quote").output
    return 5.0 * ("120" in quote) + 3.0 * quote.endswith("EUR") + 2.0 * (" 0 " not in quote)
