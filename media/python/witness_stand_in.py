"""The trace classes that runner files expect, for a Python without aevyra-witness."""

import dataclasses
import json
import sys
from dataclasses import dataclass, field
from typing import Any, Optional

KIND_REASON = "reason"
KIND_TOOL = "tool"
KIND_RETRIEVE = "retrieve"
KIND_AGENT = "agent"
KIND_OTHER = "other"


class Record:
    """Fields that can be read as attributes or as keys."""

    @classmethod
    def from_dict(cls, data):
        names = [each.name for each in dataclasses.fields(cls)]
        return cls(**{name: data[name] for name in names if data.get(name) is not None})

    def to_dict(self):
        return dataclasses.asdict(self)

    def __getitem__(self, name):
        return vars(self)[name]


@dataclass
class TraceNode(Record):
    name: str
    input: Any = None
    output: Any = None
    id: str = ""
    parent_id: Optional[str] = None
    kind: str = KIND_OTHER
    prompt_id: Optional[str] = None
    step: Optional[int] = None
    optimize: bool = False
    tokens: int = 0
    started_at: Optional[float] = None
    ended_at: Optional[float] = None
    error: Optional[str] = None
    metadata: dict = field(default_factory=dict)


@dataclass
class AgentTrace(Record):
    nodes: list = field(default_factory=list)
    ideal: Any = None
    metadata: dict = field(default_factory=dict)
    tokens: int = 0

    def __post_init__(self):
        self.nodes = [TraceNode.from_dict(n) if isinstance(n, dict) else n for n in self.nodes]
        for index, node in enumerate(self.nodes):
            node.id = node.id or f"n{index}"

    @classmethod
    def from_json(cls, text):
        return cls.from_dict(json.loads(text))

    def to_json(self, **options):
        return json.dumps(self.to_dict(), **options)

    def by_id(self, node_id):
        return next((node for node in self.nodes if node.id == node_id), None)

    def children_of(self, node_id):
        return [node for node in self.nodes if node.parent_id == node_id]

    @property
    def roots(self):
        return self.children_of(None)


def install():
    sys.modules["aevyra_witness"] = sys.modules[__name__]


def __getattr__(name):
    if name.startswith("__"):
        raise AttributeError(name)
    raise ModuleNotFoundError(f"aevyra_witness.{name} needs: pip install aevyra-witness")
