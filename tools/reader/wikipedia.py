"""Labels mentions of Wikipedia titles with the class noun of the article's first sentence.

"X is a genus of ..." gives every mention of X the type "genus". This adds about a thousand
types in the words that people use for categories, and mentions of lower-case terms.
"""

import json
import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

import zstandard

from reader.examples import Example, Mention, split_words

GROUP = "wikipedia"
SENTENCE_END = re.compile(r"(?<=[a-z0-9)\"]{2}\.)\s+(?=[A-Z])|\n")
DEFINITION = re.compile(r" (?:is|was|are|were) (?:an?|the|any) ([^.;:()]*)")
PHRASE_END = re.compile(
    r",? (?:in|on|at|by|for|from|to|with|that|which|who|whose|where|when|as|of|near|between|about|within|under"
    r"|and (?:an?|the|one|is|was)|best|most|also|currently|formerly|first|originally|commonly|often|usually|widely"
    r"|mainly|primarily|known|found|made|written|built|held|born|native|used|starring|featuring|playing|living"
    r"|serving|running|consisting|containing|involving|using|operating|lying|[a-z]{3,}ed (?:in|on|at|by|for|to|as"
    r"|from|with|after|between|near|during|around))\b|$"
)
CLASSIFIERS = frozenset(["type", "kind", "form", "sort", "class", "variety", "style", "piece", "species", "breed"])
VAGUE_NOUNS = frozenset("name term word part one list member way thing number set given and use means".split())
MIN_TITLES_PER_LABEL = 6
MAX_MENTIONS_PER_TITLE = 4
MAX_TITLE_WORDS = 10

type Title = tuple[str, ...]


def read_articles(directory: Path) -> Iterator[tuple[str, list[str]]]:
    """Yields the title and the first sentences of every Wikipedia article in directory."""
    for path in sorted([*directory.glob("enwiki-*.zst"), *directory.glob("simplewiki-*.zst")]):
        with zstandard.open(path, "rt", encoding="utf-8") as file:
            for line in file:
                article = json.loads(line)
                yield article["title"], SENTENCE_END.split(article["text"][:1500])[:-1] or [article["text"][:300]]


def find_class_nouns(sentence: str) -> list[str]:
    """Returns the head noun of a definition, and the same with its last modifier."""
    definition = DEFINITION.search(sentence)
    rest = definition[1] if definition else ""
    while boundary := PHRASE_END.search(rest):
        words = re.split(r", (?=[a-z]+(?:,| and))| and ", rest[: boundary.start()])[0].strip(" ,").split()
        if not words or not (words[-1].isalpha() and words[-1].islower()) or words[-1].endswith(("ed", "est", "ly")):
            break
        if words[-1] in CLASSIFIERS and boundary[0] == " of":
            rest = rest[boundary.end() :]
            continue
        if words[-1] in VAGUE_NOUNS:
            break
        has_modifier = len(words) > 1 and words[-2].isalpha() and words[-2].islower()
        return [words[-1], " ".join(words[-2:])] if has_modifier else [words[-1]]
    return []


def spell_title(title: str, sentences: list[str]) -> Title:
    """Returns a title's words without its qualifier, in lower case if the article uses it so."""
    name = title.split(" (")[0].split(", ")[0]
    lowered = name[:1].lower() + name[1:]
    text = " ".join(sentences)
    return tuple(split_words(lowered if text.count(f" {lowered}") > len(re.findall(f"[a-z,] {re.escape(name)}", text)) else name))


def find_titles(words: list[str], labels: dict[Title, list[str]], own: Title) -> Iterator[tuple[int, Title]]:
    """Yields the longest titles in a sentence that are not part of a longer name."""
    start = 0
    while start < len(words):
        for end in range(min(len(words), start + MAX_TITLE_WORDS), start, -1):
            title = tuple(words[start:end])
            if start == 0 and (title[0].lower(), *title[1:]) == own:
                title = own
            if title not in labels or (title != own and len(title) == 1 and (start == 0 or len(title[0]) < 5)):
                continue
            neighbours = words[max(1, start - 1) : start] + words[end : end + 1]
            if not any(word[0].isupper() or word == "-" for word in neighbours):
                yield start, title
                start = end - 1
            break
        start += 1


def build_examples(directory: Path) -> Iterator[Example]:
    """Yields sentences that mention typed titles, a few for each title."""
    articles = [(spell_title(title, sentences), sentences) for title, sentences in read_articles(directory) if title]
    nouns: dict[Title, list[list[str]]] = defaultdict(list)
    for title, sentences in articles:
        if title and title[-1].lower() in sentences[0][:100].lower() and (found := find_class_nouns(sentences[0])):
            nouns[title].append(found)
    # A title whose articles disagree is ambiguous.
    unique = {title: found[0] for title, found in nouns.items() if len(found) <= 2 and found[0][0] == found[-1][0]}
    counts = Counter(noun for found in unique.values() for noun in found)
    generator = random.Random(1)
    labels = {
        title: [f"{GROUP}:{noun}" for noun in found if counts[noun] >= MIN_TITLES_PER_LABEL]
        for title, found in unique.items()
        # Subsampling keeps towns and footballers from dominating.
        if counts[found[0]] >= MIN_TITLES_PER_LABEL and generator.random() < (500 / counts[found[0]]) ** 0.7
    }
    candidates = [(title, index, text) for title, sentences in articles for index, text in enumerate(sentences)]
    generator.shuffle(candidates)
    used: Counter[Title] = Counter()
    for own, index, text in candidates:
        # Most definitions are left out, since they contain the label.
        if index == 0 and generator.random() < 0.7:
            continue
        words = split_words(text)
        found_titles = list(find_titles(words, labels, own)) if 5 <= len(words) <= 60 else []
        if any(used[title] < MAX_MENTIONS_PER_TITLE for _, title in found_titles):
            used.update(title for _, title in found_titles)
            mentions = [
                Mention(start, start + len(title), labels[title])
                for start, title in found_titles
                if used[title] <= 5 * MAX_MENTIONS_PER_TITLE
            ]
            yield Example(GROUP, words, mentions)
