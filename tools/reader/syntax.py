"""Derives candidate mentions, lists and open relations from a dependency tree.

An open relation is labelled with the sentence's own verb or noun. It teaches the reader
attachment, direction and passives for thousands of predicates that no data set labels.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

from reader.examples import MAX_SPAN_WORDS, OPEN_GROUP, Example, Mention, Mood, Relation

PRONOUNS = frozenset(["he", "she", "it", "they", "his", "her", "its", "their", "him", "them"])
UNCERTAIN_MODALS = frozenset(["may", "might", "could", "would", "should"])
LIST_SEPARATORS = frozenset([",", "and", "or", "&", "the", '"', "``", "''", ";", "/"])


@dataclass(slots=True)
class Triple:
    """An open relation between two head words."""

    subject: int
    object: int
    text: str
    mood: Mood = Mood.ASSERTED


class Tree:
    """A dependency tree with spaCy's English labels."""

    def __init__(self, words: list[str], rows: list[tuple[int, str, str, str]]) -> None:
        self.words = words
        self.heads, self.roles, self.tags, self.lemmas = zip(*rows, strict=True)
        self.children: list[list[int]] = [[] for _ in rows]
        for index, head in enumerate(self.heads):
            if head != index:
                self.children[head].append(index)

    def find_children(self, index: int, *roles: str) -> list[int]:
        """Returns the dependents of index that have one of roles."""
        return [child for child in self.children[index] if self.roles[child] in roles]

    def find_head(self, mention: Mention) -> int:
        """Returns the word of a mention that is closest to the root."""
        return min(reversed(range(mention.start, mention.end)), key=lambda index: len(self.list_ancestors(index)))

    def list_ancestors(self, index: int) -> list[int]:
        """Returns index and its ancestors, nearest first."""
        path = [index]
        while self.heads[path[-1]] != path[-1]:
            path.append(self.heads[path[-1]])
        return path

    def expand_argument(self, index: int) -> list[int]:
        """Returns a noun with its conjuncts, appositions and examples."""
        related = self.find_children(index, "conj", "appos")
        for preposition in self.find_children(index, "prep"):
            if self.words[preposition] in ("including", "like") or self.words[preposition - 1] == "such":
                related += self.find_children(preposition, "pobj")
        return [index, *(other for child in related for other in self.expand_argument(child))]

    def find_subjects(self, verb: int) -> list[int]:
        """Returns a verb's subjects, through coordination, relative clauses and participles."""
        own = self.find_children(verb, "nsubj", "nsubjpass")
        head, role = self.heads[verb], self.roles[verb]
        if role in ("relcl", "acl") and all(self.tags[index] in ("WDT", "WP") for index in own):
            return self.find_subjects(self.heads[head]) or [head] if self.roles[head] == "attr" else [head]
        if not own and role in ("conj", "xcomp", "advcl") and self.tags[head].startswith("V"):
            return self.find_subjects(head)
        return own

    def find_mood(self, verb: int) -> Mood:
        """Returns the mood that a verb's own dependents mark."""
        if self.find_children(verb, "neg"):
            return Mood.DENIED
        markers = {self.words[child].lower() for child in self.find_children(verb, "aux", "mark")}
        if markers & (UNCERTAIN_MODALS | {"if", "whether", "unless"}):
            return Mood.UNCERTAIN
        return Mood.UNKNOWN if self.roles[verb] in ("xcomp", "ccomp", "advcl", "conj") else Mood.ASSERTED

    def find_verb_triples(self, verb: int) -> Iterator[Triple]:
        """Yields the relations of one verb; a passive with an agent is turned into the active."""
        subjects, mood, lemma = self.find_subjects(verb), self.find_mood(verb), self.lemmas[verb]
        is_passive = self.tags[verb] == "VBN" and (
            bool(self.find_children(verb, "auxpass", "agent")) or not self.find_children(verb, "aux", "dobj")
        )
        for subject, child in product(subjects, self.children[verb]):
            role = self.roles[child]
            if role == "dobj":
                yield Triple(subject, child, lemma, mood)
            elif role == "attr" and lemma == "be":
                yield from self.find_noun_triples(child, subject, mood)
            for target in self.find_children(child, "pobj"):
                if role == "agent":
                    yield Triple(target, subject, lemma, mood)
                elif role == "prep":
                    text = self.words[verb].lower() if is_passive else lemma
                    yield Triple(subject, target, f"{text} {self.words[child].lower()}", mood)

    def find_noun_triples(self, noun: int, value: int, mood: Mood) -> Iterator[Triple]:
        """Yields (owner, noun, value) for "value is the noun of owner", and (value, "noun in", place)."""
        if self.tags[noun] not in ("NN", "NNS"):
            return
        for owner in self.find_children(noun, "poss"):
            yield Triple(owner, value, self.lemmas[noun], mood)
        for preposition in self.find_children(noun, "prep"):
            for target in self.find_children(preposition, "pobj"):
                if self.words[preposition] == "of":
                    yield Triple(target, value, self.lemmas[noun], mood)
                else:
                    yield Triple(value, target, f"{self.lemmas[noun]} {self.words[preposition].lower()}", mood)

    def find_triples(self) -> Iterator[Triple]:
        """Yields every open relation of the sentence."""
        for index, tag in enumerate(self.tags):
            head, role = self.heads[index], self.roles[index]
            if tag == "VBN" and role == "amod" and index >= 2 and self.words[index - 1] == "-":
                yield Triple(index - 2, head, self.lemmas[index])
            elif tag.startswith("V") and role not in ("aux", "auxpass", "amod", "prep"):
                yield from self.find_verb_triples(index)
            elif role == "appos":
                yield from self.find_noun_triples(index, head, Mood.ASSERTED)
                yield from self.find_noun_triples(head, index, Mood.ASSERTED)

    def find_phrases(self) -> Iterator[tuple[int, int]]:
        """Yields the spans of names, dates, noun phrases without determiners, and pronouns."""
        end = 0
        for index in reversed(range(len(self.words))):
            tag = self.tags[index]
            if end and index >= end - 1:
                continue
            if self.words[index].lower() in PRONOUNS:
                yield index, index + 1
            elif tag.startswith("NN") or (tag == "CD" and self.roles[index] != "nummod"):
                modifiers = ("NNP", "NNPS", "CD", "HYPH") if tag in ("NNP", "NNPS", "CD") else ("NN", "JJ", "HYPH")
                start = index
                while start > 0 and self.tags[start - 1] in modifiers and index - start < MAX_SPAN_WORDS - 1:
                    start -= 1
                end = start + 1
                if start == 0:
                    yield 0, index + 1
                    return
                yield start + (self.tags[start] == "HYPH"), index + 1


def add_candidates(example: Example, tree: Tree) -> None:
    """Adds the phrases that overlap no gold mention, and records each mention's role."""
    covered = {index for mention in example.mentions for index in range(mention.start, mention.end)}
    for start, end in tree.find_phrases():
        if start < end and covered.isdisjoint(range(start, end)):
            example.mentions.append(Mention(start, end, is_gold=False))
    for mention in example.mentions:
        mention.role = tree.roles[tree.find_head(mention)]


def find_list(example: Example, index: int) -> tuple[list[int], bool]:
    """Returns the mentions that only separators part from mention index, and whether "and" joins them."""
    order = sorted(range(len(example.mentions)), key=lambda other: example.mentions[other].start)
    members, has_conjunction = [], False
    for step in (-1, 1):
        position = order.index(index)
        while 0 <= position + step < len(order):
            left, right = (example.mentions[order[k]] for k in sorted((position, position + step)))
            gap = set(example.words[left.end : right.start])
            if not gap or not gap <= LIST_SEPARATORS:
                break
            position += step
            members.append(order[position])
            has_conjunction = has_conjunction or "and" in gap
            if step == 1 and "and" in gap:
                break
    return members, has_conjunction


def expand_lists(example: Example, tree: Tree) -> None:
    """Extends each labelled relation to its arguments' conjuncts, which a data set leaves unlabelled."""
    known = {(r.subject, r.object, r.label) for r in example.relations}
    for relation in [r for r in example.relations if r.target == 1]:
        for argument in (relation.subject, relation.object):
            members, has_conjunction = find_list(example, argument)
            if relation.subject in members or relation.object in members:
                continue
            for member in members:
                is_conjunct = "conj" in (example.mentions[member].role, example.mentions[argument].role)
                pair = (member, relation.object) if argument == relation.subject else (relation.subject, member)
                is_name = tree.words[example.mentions[member].start][0].isupper()
                is_alike = is_name == tree.words[example.mentions[argument].start][0].isupper()
                if (*pair, relation.label) not in known:
                    known.add((*pair, relation.label))
                    target = 1 if has_conjunction and is_conjunct and is_alike else -1
                    example.relations.append(Relation(*pair, relation.label, target))


def add_open_relations(example: Example, tree: Tree) -> None:
    """Adds the tree's triples whose arguments are both mentions."""
    owners = {word: index for index, m in enumerate(example.mentions) for word in range(m.start, m.end)}
    known = set()
    for triple in tree.find_triples():
        for subject, target in product(tree.expand_argument(triple.subject), tree.expand_argument(triple.object)):
            pair = (owners.get(subject, -1), owners.get(target, -1))
            if min(pair) >= 0 and pair[0] != pair[1] and (*pair, triple.text) not in known:
                known.add((*pair, triple.text))
                example.relations.append(Relation(*pair, f"{OPEN_GROUP}:{triple.text}", mood=triple.mood))


def mark_verbs(example: Example, tree: Tree) -> None:
    """Records the finite verb whose negation would deny each relation."""
    for relation in example.relations:
        first, second = sorted(tree.find_head(example.mentions[k]) for k in (relation.subject, relation.object))
        verb, ancestors = tree.heads[first], tree.list_ancestors(second)
        if tree.roles[first] not in ("nsubj", "nsubjpass") or verb not in ancestors or not first < verb < second:
            continue
        path_roles = {tree.roles[index] for index in ancestors[1 : ancestors.index(verb)]}
        if not path_roles & {"conj", "advcl", "relcl", "ccomp"} and tree.find_mood(verb) == Mood.ASSERTED:
            finite = min([verb, *tree.find_children(verb, "aux", "auxpass")])
            relation.verb, relation.lemma = finite, tree.lemmas[finite]
