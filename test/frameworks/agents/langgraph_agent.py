from langchain_openai import ChatOpenAI
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode, tools_condition

from ferry import QUESTION, STREAMS, SYSTEM, TOOLS

model = ChatOpenAI(model="scripted").bind_tools(TOOLS)

builder = StateGraph(MessagesState)
builder.add_node("desk", lambda state: {"messages": [model.invoke(state["messages"])]})
builder.add_node("tools", ToolNode(TOOLS))
builder.add_edge(START, "desk")
builder.add_conditional_edges("desk", tools_condition)
builder.add_edge("tools", "desk")
graph = builder.compile()

start = {"messages": [("system", SYSTEM), ("user", QUESTION)]}
if STREAMS:
    for chunk, about in graph.stream(start, stream_mode="messages"):
        if about["langgraph_node"] == "desk":
            print(chunk.content, end="")
else:
    print(graph.invoke(start)["messages"][-1].content)
