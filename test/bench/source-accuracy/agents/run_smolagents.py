from scenario import QUESTION, URL, defined, scenario
from smolagents import CodeAgent, OpenAIServerModel, ToolCallingAgent
from smolagents import default_tools as shipped

model = OpenAIServerModel("scripted", api_base=URL, api_key="none")
tools = [
    shipped.PythonInterpreterTool(),
    shipped.UserInputTool(),
    shipped.VisitWebpageTool(),
    shipped.WebSearchTool(),
]
for tool in [*tools, shipped.FinalAnswerTool()]:
    defined(tool.name, type(tool))
settings = dict(tools=tools, model=model, max_steps=2, planning_interval=1, verbosity_level=0)


@scenario
def code_agent():
    clerk = ToolCallingAgent(name="clerk", description="Keeps the list of boats.", **settings)
    CodeAgent(managed_agents=[clerk], instructions="Count spare oars too.", **settings).run(QUESTION)
    clerk(QUESTION)


@scenario
def structured_code_agent():
    CodeAgent(use_structured_outputs_internally=True, **settings).run(QUESTION)
