"""The prompt and tools that the Python agents share. None of them knows about Culprit."""

import sys
from datetime import datetime

SYSTEM = f"""You work at a ferry desk.
Quote the winter timetable whenever a traveller mentions the cold.
The time is {datetime.now().isoformat()}."""
QUESTION = "It is freezing here, so when is the last ferry to Skerry?"
STREAMS = "--stream" in sys.argv


def find_route(island: str) -> str:
    """Find the route to an island."""
    return f"Route R7 serves {island}."


def winter_times(route: str) -> str:
    """Read the winter timetable."""
    return f"The final boat on {route} leaves at four."


def current_times(route: str) -> str:
    """Read the timetable in force."""
    return f"The final boat on {route} leaves at nine."


TOOLS = [find_route, winter_times, current_times]
