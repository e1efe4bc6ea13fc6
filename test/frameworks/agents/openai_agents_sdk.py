import asyncio
import sys

from agents import Agent, Runner, function_tool

from ferry import QUESTION, STREAMS, SYSTEM, TOOLS

tools = [function_tool(tool) for tool in TOOLS]
agent = Agent(name="desk", instructions=SYSTEM, model="scripted", tools=tools)
options = {"auto_previous_response_id": "--stored" in sys.argv}


async def main():
    if not STREAMS:
        print((await Runner.run(agent, QUESTION, **options)).final_output)
        return
    async for event in Runner.run_streamed(agent, QUESTION, **options).stream_events():
        if event.type == "raw_response_event" and event.data.type == "response.output_text.delta":
            print(event.data.delta, end="")


asyncio.run(main())
