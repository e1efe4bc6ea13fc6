import asyncio

from llama_index.core import Document, MockEmbedding, Settings, SummaryIndex, TreeIndex
from llama_index.core import KeywordTableIndex, evaluation, extractors
from llama_index.core.agent import workflow
from llama_index.core.agent.workflow.multi_agent_workflow import handoff
from llama_index.core.indices.query.query_transform import HyDEQueryTransform
from llama_index.core.postprocessor import LLMRerank
from llama_index.core.question_gen import LLMQuestionGenerator
from llama_index.core.schema import QueryBundle, TextNode
from llama_index.core.selectors import LLMMultiSelector, LLMSingleSelector
from llama_index.core.tools import ToolMetadata
from llama_index.llms.openai_like import OpenAILike
from scenario import QUESTION, URL, defined, scenario

Settings.llm = OpenAILike(
    model="scripted", api_base=URL, api_key="none", is_chat_model=True, is_function_calling_model=True
)
Settings.embed_model = MockEmbedding(embed_dim=4)
Settings.tokenizer = str.split
FACTS = ["Each boat of the club seats four rowers.", "Every rower pulls a single oar."]
nodes = [TextNode(text=fact) for fact in FACTS]
index = SummaryIndex(nodes)
choices = [ToolMetadata(name="fleet", description="Knows about the boats that the club owns.")]
defined("handoff", handoff)


def count_seats(boat: str) -> int:
    """Counts the seats that one boat of the club has."""
    return 4


def run(agent):
    async def ask():
        await agent.run(QUESTION, max_iterations=2)

    asyncio.run(ask())


def member(name):
    return workflow.FunctionAgent(name=name, description="Knows the river well.", streaming=False)


def chat(mode):
    engine = index.as_chat_engine(chat_mode=mode)
    engine.chat(QUESTION)
    engine.chat("Count them once more for me.")


scenario(lambda: run(workflow.ReActAgent(tools=[count_seats], streaming=False)))
scenario(lambda: run(workflow.CodeActAgent(lambda code: "", tools=[count_seats], streaming=False)))
scenario(lambda: run(workflow.AgentWorkflow([member("cox"), member("coach")], root_agent="cox")))
for mode in ["refine", "tree_summarize"]:
    scenario(lambda: index.as_query_engine(response_mode=mode).query(QUESTION))
for mode in ["condense_question", "context", "condense_plus_context"]:
    scenario(lambda: chat(mode))
for kind in [TreeIndex, KeywordTableIndex]:
    scenario(lambda: kind(nodes).as_query_engine().query(QUESTION))
for kind in [LLMSingleSelector, LLMMultiSelector]:
    scenario(lambda: kind.from_defaults().select(choices, QUESTION))
for name in ["Faithfulness", "Relevancy", "Correctness", "Guideline", "AnswerRelevancy", "ContextRelevancy"]:
    evaluator = getattr(evaluation, f"{name}Evaluator")
    scenario(lambda: evaluator().evaluate(QUESTION, "Thirty-six.", FACTS, reference="36"))
for name in ["Title", "Keyword", "QuestionsAnswered", "Summary"]:
    extractor = getattr(extractors, f"{name}Extractor")
    scenario(lambda: extractor(show_progress=False).extract([Document(text=FACTS[0])]))
scenario(lambda: HyDEQueryTransform().run(QUESTION))
scenario(lambda: LLMRerank().postprocess_nodes(index.as_retriever().retrieve(QUESTION), query_str=QUESTION))
scenario(lambda: LLMQuestionGenerator.from_defaults().generate(choices, QueryBundle(QUESTION)))
