"""Copies a package with the file and line of each word of its texts written into that word.

When the copy runs, every request says where its words came from. That is ground truth which owes
nothing to the matcher being measured. Usage: mark.py SOURCE COPY FIRST_ID; prints the marks.
"""

import io
import json
import pathlib
import re
import shutil
import sys
import tokenize

SKIPPED = r"\{\{.*?\}\}|\{%.*?%\}|\{#.*?#\}|\\N\{.*?\}|\\."
F_STRING_FIELD = r"\{(?:[^{}]|\{[^{}]*\})*\}"
WORD = r"(?:(?<=\\n)|(?<![\w%$.{/\\-]))([A-Za-z]+)(?=,? +[A-Za-z{'`\\])"
SQL = r"\b(CREATE (TABLE|INDEX)|INSERT|SELECT|DELETE FROM|UPDATE \w+|PRAGMA)\b"
DATA_FILES = {".yaml", ".yml", ".json", ".md", ".txt", ".j2", ".jinja"}

marks = {}


def mark(text, file, first_line, skipped=SKIPPED):
    def marked(match):
        if match.group(1) is None:
            return match.group(0)
        place = (file, first_line + text.count("\n", 0, match.start()))
        return f"{match.group(1)}zq{marks.setdefault(place, first_id + len(marks))}qz"

    return re.sub(f"{skipped}|{WORD}", marked, text, flags=re.S)


def mark_python(source, file):
    starts = [0] + [match.end() for match in re.finditer("\n", source)]
    parts, done = [], 0
    for token in tokenize.generate_tokens(io.StringIO(source).readline):
        # Short strings are often keys or markers that the program compares.
        if token.type != tokenize.STRING or len(token.string.split()) < 3:
            continue
        prefix = re.match("[A-Za-z]*", token.string).group(0).lower()
        if "b" in prefix or re.search(SQL, token.string) or ("r" in prefix and "\\s" in token.string):
            continue
        skipped = f"{SKIPPED}|{F_STRING_FIELD}" if "f" in prefix else SKIPPED
        start = starts[token.start[0] - 1] + token.start[1]
        parts += [source[done:start], mark(token.string, file, token.start[0], skipped)]
        done = start + len(token.string)
    return "".join(parts) + source[done:]


source, copy, first_id = pathlib.Path(sys.argv[1]), pathlib.Path(sys.argv[2]), int(sys.argv[3])
shutil.copytree(source, copy, ignore=shutil.ignore_patterns("__pycache__", "_static"))
for path in sorted(copy.rglob("*")):
    name = path.relative_to(copy).as_posix()
    if path.suffix == ".py":
        path.write_text(mark_python(path.read_text("utf-8"), name), "utf-8")
    elif path.suffix in DATA_FILES:
        path.write_text(mark(path.read_text("utf-8"), name, 1), "utf-8")
json.dump({number: place for place, number in marks.items()}, sys.stdout)
