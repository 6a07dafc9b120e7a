"""The training example, and the word splitting that internal/extract repeats in Go."""

import json
import lzma
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import IntEnum
from pathlib import Path

MAX_WORDS = 128
MAX_SPAN_WORDS = 16
WORD_PATTERN = re.compile(r"[^\W_]+|\S")
OPEN_GROUP = "open"


class Mood(IntEnum):
    """Whether a sentence commits to a statement."""

    UNKNOWN = -1
    ASSERTED = 0
    DENIED = 1
    UNCERTAIN = 2


@dataclass(slots=True)
class Mention:
    """The words [start, end). A label is "group:text"; labels of different groups never compete."""

    start: int
    end: int
    labels: list[str] = field(default_factory=list)
    is_gold: bool = True
    # The dependency label of the head word, if the sentence was parsed.
    role: str = ""
    mood: int = Mood.UNKNOWN


@dataclass(slots=True)
class Relation:
    """A labelled pair of mention indexes. A target of 0 is a rejection; -1 is excluded from the loss."""

    subject: int
    object: int
    label: str
    target: int = 1
    mood: int = Mood.ASSERTED
    # The index of the finite verb that governs both mentions, or -1, and its lemma.
    verb: int = -1
    lemma: str = ""


@dataclass(slots=True)
class Example:
    """One sentence of one data set."""

    source: str
    words: list[str]
    mentions: list[Mention]
    relations: list[Relation] = field(default_factory=list)


def split_words(text: str) -> list[str]:
    """Splits text into runs of letters and digits, and single other characters."""
    return WORD_PATTERN.findall(text)


def split_tokens(example: Example) -> Example:
    """Splits a data set's own tokens into words, and renumbers the spans."""
    words: list[str] = []
    offsets: list[int] = []
    for token in example.words:
        offsets.append(len(words))
        if token == "n't" and words:
            words[-1] += "n"
            words += ["'", "t"]
        else:
            words += split_words({"``": '"', "''": '"'}.get(token, token))
    offsets.append(len(words))
    example.words = words
    for mention in example.mentions:
        mention.start, mention.end = offsets[mention.start], offsets[mention.end]
    for relation in example.relations:
        relation.verb = offsets[relation.verb] if relation.verb >= 0 else -1
    return example


def write_examples(path: Path, examples: Iterable[Example]) -> None:
    """Writes one JSON array for each example."""
    with lzma.open(path, "wt", encoding="utf-8", preset=3) as file:
        for example in examples:
            mentions = [[m.start, m.end, m.labels, int(m.is_gold), m.role, m.mood] for m in example.mentions]
            relations = [[r.subject, r.object, r.label, r.target, r.mood, r.verb, r.lemma] for r in example.relations]
            row = [example.source, " ".join(example.words), mentions, relations]
            file.write(json.dumps(row, ensure_ascii=False, separators=(",", ":")) + "\n")


def parse_example(line: str) -> Example:
    """Parses one line of write_examples."""
    source, text, mentions, relations = json.loads(line)
    return Example(source, text.split(" "), [Mention(*m) for m in mentions], [Relation(*r) for r in relations])
