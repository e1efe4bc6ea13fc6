from langchain.agents import create_agent
from langchain.agents import middleware as shipped
from langchain_openai import ChatOpenAI
from scenario import QUESTION, URL, defined, scenario

model = ChatOpenAI(model="scripted", base_url=URL, api_key="none", max_retries=0)
history = [("user", QUESTION), ("assistant", "Thirty-six."), ("user", "Count them once more for me.")]


def run(*middleware):
    for tool in [tool for one in middleware for tool in getattr(one, "tools", [])]:
        defined(tool.name, tool.func)
    agent = create_agent(model, system_prompt="You keep the boathouse.", middleware=middleware)
    agent.invoke({"messages": history})


todos = shipped.TodoListMiddleware()
search = shipped.FilesystemFileSearchMiddleware(root_path=".")
scenario(lambda: run(todos, search, shipped.ShellToolMiddleware(workspace_root=".")))
scenario(lambda: run(shipped.SummarizationMiddleware(model, trigger=("messages", 2), keep=("messages", 1))))
scenario(lambda: run(todos, search, shipped.LLMToolSelectorMiddleware(max_tools=1)))
