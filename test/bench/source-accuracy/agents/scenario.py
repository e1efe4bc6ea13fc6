"""What the scenarios share: the scripted endpoint, and a record of where tools are defined."""

import atexit
import inspect
import json
import os
import sys
import traceback

URL = os.environ["SCRIPTED_URL"]
QUESTION = "Work out how many oars a club of nine rowing boats needs."

definitions = {}


def stay_on_loopback(event, args):
    if event == "socket.getaddrinfo" and args[0] not in ("127.0.0.1", b"127.0.0.1"):
        raise OSError(f"A scenario may not reach {args[0]}")


def defined(name, thing):
    """Notes the class or function that defines a tool, as Python itself knows it."""
    thing = inspect.unwrap(thing)
    lines, first = inspect.getsourcelines(thing)
    place = {"file": inspect.getsourcefile(thing), "first": first, "last": first + len(lines) - 1}
    definitions.setdefault(name, []).append(place)


def scenario(run):
    """Runs at once. A scripted reply may not parse, and what was sent until then still counts."""
    try:
        run()
    except Exception:
        traceback.print_exc(limit=-2)


@atexit.register
def save():
    with open(os.environ["TOOL_DEFINITIONS"], "w", encoding="utf-8") as file:
        json.dump(definitions, file)


sys.addaudithook(stay_on_loopback)
