"""One LangGraph run, through OpenInference and as LangSmith's nested runs; then a paused one."""

from langchain_core.tools import tool
from langchain_core.tracers.run_collector import RunCollectorCallbackHandler
from langchain_openai import ChatOpenAI
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode, tools_condition
from langgraph.types import interrupt
from openinference.instrumentation.langchain import LangChainInstrumentor

import shop

provider, exporter = shop.collecting_provider()
LangChainInstrumentor().instrument(tracer_provider=provider)
tools = [tool(shop.track_parcel)]
model = ChatOpenAI(model=shop.MODEL, temperature=0).bind_tools(tools)


def assistant(state):
    return {"messages": [model.invoke([("system", shop.INSTRUCTIONS), *state["messages"]])]}


def approve(_state):
    interrupt("May I look this parcel up?")


def new_collector():
    # The schema that LangChain's own LangSmith tracer uses.
    return RunCollectorCallbackHandler(_schema_format="original+chat")


def export(run):
    fields = run.model_dump(exclude={"child_runs", "serialized", "events"}, exclude_none=True)
    fields["extra"].pop("runtime", None)
    return {**fields, "child_runs": [export(child) for child in run.child_runs]}


graph = StateGraph(MessagesState).add_node(assistant).add_node("tools", ToolNode(tools))
graph.add_edge(START, "assistant").add_edge("tools", "assistant")
graph.add_conditional_edges("assistant", tools_condition)
question = {"messages": [("user", shop.QUESTION)]}
collector = new_collector()
graph.compile().invoke(question, {"callbacks": [collector]})
shop.write_otlp(exporter, "langgraph-openinference.json")
shop.write_json(export(collector.traced_runs[0]), "langgraph-langsmith.json")

gate = StateGraph(MessagesState).add_node(approve).add_edge(START, "approve")
collector = new_collector()
config = {"callbacks": [collector], "configurable": {"thread_id": "1"}}
gate.compile(checkpointer=InMemorySaver()).invoke(question, config)
shop.write_json(export(collector.traced_runs[0]), "langgraph-paused.json")
