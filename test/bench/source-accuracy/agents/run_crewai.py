from crewai import LLM, Agent, Crew, Process, Task
from crewai.tools import tool
from crewai.tools.agent_tools.add_image_tool import AddImageTool
from crewai.tools.agent_tools.ask_question_tool import AskQuestionTool
from crewai.tools.agent_tools.delegate_work_tool import DelegateWorkTool
from pydantic import BaseModel
from scenario import QUESTION, URL, defined, scenario

llm = LLM(model="openai/gpt-4o-mini", base_url=URL, api_key="none")
defined("delegate_work_to_coworker", DelegateWorkTool)
defined("ask_question_to_coworker", AskQuestionTool)
defined("add_image_to_content", AddImageTool)


class Count(BaseModel):
    oars: int


@tool("count_seats")
def count_seats(boat: str) -> int:
    """Counts the seats that one boat of the club has."""
    return 4


def agent(role, **settings):
    return Agent(
        role=role,
        goal="Keep every boat of the club ready to go out.",
        backstory="You grew up beside the river. Nothing in the boathouse escapes you.",
        llm=llm,
        max_iter=2,
        max_retry_limit=0,
        **settings,
    )


def crew(agents, task=None, **settings):
    wanted = dict(description=QUESTION, expected_output="One number and how you reached it.")
    tasks = [Task(agent=agents[0], **wanted), Task(agent=agents[0], **wanted, **(task or {}))]
    Crew(agents=agents, tasks=tasks, **settings).kickoff()


scenario(lambda: crew([agent("Boatman")], dict(markdown=True)))
scenario(lambda: crew([agent("Boatman", tools=[count_seats], allow_delegation=True), agent("Cox")]))
scenario(lambda: crew([agent("Boatman", multimodal=True)], dict(output_pydantic=Count)))
scenario(lambda: crew([agent("Cox")], process=Process.hierarchical, manager_llm=llm))
scenario(lambda: crew([agent("Cox", tools=[count_seats])], planning=True, planning_llm=llm))
scenario(lambda: crew([agent("Cox", reasoning=True, max_reasoning_attempts=2)]))
scenario(lambda: crew([agent("Cox")], dict(guardrail="The number has to be even.")))
scenario(lambda: agent("Cox", tools=[count_seats]).kickoff(QUESTION, response_format=Count))
