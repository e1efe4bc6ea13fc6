"""A small quoting pipeline, traced with Witness. A stale discount makes its total wrong."""

from aevyra_witness import AgentTrace, TraceNode

IDEAL = "Total: 120 EUR"


def run(order, overrides):
    nodes = []

    def step(node_id, kind, given, work, **details):
        output = overrides[node_id] if node_id in overrides else work()
        nodes.append(TraceNode(node_id, given, output, id=node_id, kind=kind, **details))
        return output

    count = step("count", "reason", order, lambda: 3, prompt_id="reader", step=1, optimize=True)
    price = step("price", "tool", "lamp", lambda: {"each": 40}, parent_id="count")
    offers = step("offers", "retrieve", "lamp", lambda: [{"percent": 25}], metadata={"year": 2019})
    step("audit", "guardrail", order, lambda: True)
    currency = step("currency", "tool", "shop", lambda: "EUR")

    def total():
        discount = sum(offer["percent"] for offer in offers) / 100
        return f"Total: {(count or 0) * price['each'] * (1 - discount):g} {currency}"

    step("quote", "reason", order, total, prompt_id="writer", step=2)
    return AgentTrace(nodes=nodes, ideal=IDEAL, metadata={"order": order})
