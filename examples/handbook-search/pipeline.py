"""Answers from a staff handbook. Its search misses the amendment, so the answer is out of date."""

import json
import os
import re
from pathlib import Path

from openai import OpenAI

MODEL = os.environ.get("MODEL", "scripted-stand-in")
HANDBOOK = json.loads(Path(__file__).with_name("handbook.json").read_text(encoding="utf-8"))
QUESTION = "How much can I spend on a hotel per night on a business trip?"

client = OpenAI(api_key=os.environ.get("OPENAI_API_KEY", "none"))


def ask(system: str, user: str) -> str:
    messages = [{"role": "system", "content": system}, {"role": "user", "content": user}]
    return client.chat.completions.create(model=MODEL, messages=messages).choices[0].message.content


def words(text: str) -> set[str]:
    return set(re.findall(r"[a-z]{4,}", text.lower()))


def search(query: str, limit: int = 2) -> list[dict]:
    """Ranks by shared words, so a page that says "lodging" is no match for "hotel"."""
    return sorted(HANDBOOK, key=lambda page: -len(words(page["text"]) & words(query)))[:limit]


def answer(question: str) -> str:
    query = ask("Turn the question into search keywords for the staff handbook.", question)
    pages = "\n\n".join(page["text"] for page in search(query))
    return ask(
        "Answer from the handbook pages alone. Say so if they do not hold the answer.",
        f"Handbook pages:\n\n{pages}\n\nQuestion: {question}",
    )


if __name__ == "__main__":
    print(answer(QUESTION))
