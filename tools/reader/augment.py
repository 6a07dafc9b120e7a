"""Rewrites training sentences, to cover what the data sets lack: pronouns, lists, denials and letter case."""

import gzip
import json
import random
from collections import defaultdict
from pathlib import Path

from reader.examples import OPEN_GROUP, Example, Mention, Mood, Relation, split_words

FRAMES = {
    Mood.DENIED: (
        "It is a myth that|It is not true that|It is false that|It is untrue that|It is not the case that"
        "|It is a common misconception that|Some wrongly believe that|It was falsely reported that"
        "|Many mistakenly think that|It is a lie that|Officials denied that|It is wrong to say that"
    ),
    Mood.UNCERTAIN: (
        "Perhaps|Maybe|Possibly ,|Suppose|Suppose that|Imagine that|I doubt that|I doubt|I wonder whether|What if"
        "|It is unclear whether|It is possible that|Rumour has it that|Allegedly ,|Nobody knows if|Assume that"
        "|It is unlikely that|There is no evidence that|We asked whether|Critics claim that|If|Unless|She hopes that"
    ),
    Mood.ASSERTED: (
        "It is true that|It is well known that|In fact ,|Indeed ,|However ,|Today ,|We found that|Records show that"
        "|There is no doubt that|Not surprisingly ,|Nobody disputes that|The report confirms that|Note that"
        "|The company said that|It was announced that|According to the report ,|These results indicate that"
    ),
}
AUXILIARY_LEMMAS = frozenset(["be", "have", "do", "will", "can"])
FUNCTION_WORDS = frozenset(["the", "a", "an", "in", "he", "she", "it", "they", "on", "his", "her", "this", "its"])


def splice(example: Example, start: int, end: int, words: list[str]) -> None:
    """Replaces the words [start, end), which no mention may cross or lie strictly inside."""
    shift = len(words) - (end - start)
    example.words[start:end] = words
    for mention in example.mentions:
        mention.start += shift * (mention.start >= end)
        mention.end += shift * (mention.end > start)
    for relation in example.relations:
        relation.verb += shift * (relation.verb >= end)


def drop_period(example: Example) -> None:
    """Removes the final period, unless a mention includes it."""
    if example.words[-1] == "." and all(mention.end < len(example.words) for mention in example.mentions):
        example.words.pop()


def is_isolated(example: Example, mention: Mention) -> bool:
    """Reports whether no other mention overlaps this one."""
    return not any(m is not mention and m.start < mention.end and mention.start < m.end for m in example.mentions)


def list_closed_relations(example: Example) -> list[Relation]:
    """Returns the relations that people labelled as stated."""
    return [r for r in example.relations if r.target == 1 and not r.label.startswith(OPEN_GROUP)]


class Augmenter:
    """Holds the argument pools and the veridicality frames that rewriting draws from."""

    def __init__(self, examples: list[Example], veridicality_path: Path) -> None:
        self.arguments: dict[tuple[str, int], list[list[str]]] = defaultdict(list)
        self.class_nouns: dict[str, list[str]] = defaultdict(list)
        self.has_personal_pronoun: dict[str, list[bool]] = defaultdict(list)
        for example in examples:
            for relation in list_closed_relations(example):
                self.record_relation(example, relation)
        self.frames = {mood: [split_words(frame) for frame in text.split("|")] for mood, text in FRAMES.items()}
        self.verb_frames: dict[Mood, list[list[str]]] = defaultdict(list)
        with gzip.open(veridicality_path, "rt", encoding="utf-8") as file:
            for row in map(json.loads, file):
                if row["frame"].endswith("that S") and not -0.1 < row["score"] < 1.2:
                    mood = Mood.ASSERTED if row["score"] > 0 else Mood.DENIED if row["score"] < -2 else Mood.UNCERTAIN
                    self.verb_frames[mood].append(split_words(row["text"].split(" a particular")[0]))

    def record_relation(self, example: Example, relation: Relation) -> None:
        """Adds one relation's arguments to the pools."""
        subject, value = example.mentions[relation.subject], example.mentions[relation.object]
        for side, mention in enumerate((subject, value)):
            self.arguments[relation.label, side].append(example.words[mention.start : mention.end])
        self.has_personal_pronoun[relation.label].append(not {"he", "she", "his", "her"}.isdisjoint(example.words))
        for mention in example.mentions:
            if mention.role == "attr" and subject.role == "nsubj" and example.words[mention.end - 1].islower():
                self.class_nouns[relation.label].append(example.words[mention.end - 1])

    def augment(self, example: Example, generator: random.Random) -> None:
        """Applies a random choice of rewritings in place."""
        if closed := list_closed_relations(example):
            relation = generator.choice(closed)
            for probability, rewrite in (
                (0.25, self.swap_argument),
                (0.10, self.add_list),
                (0.30, self.use_anaphor),
            ):
                if generator.random() < probability:
                    rewrite(example, relation, generator)
        if stated := [r for r in example.relations if r.target == 1 and r.mood == Mood.ASSERTED]:
            draw, relation = generator.random(), generator.choice(stated)
            if draw < 0.07 and relation.verb >= 0:
                self.add_frame(example, relation, generator)
            elif draw < 0.15 and relation.verb >= 0:
                self.change_verb(example, relation, generator)
        draw = generator.random()
        if draw < 0.03:
            example.words = [word.lower() for word in example.words]
        elif draw < 0.045:
            example.words = [w if w in FUNCTION_WORDS else w[0].upper() + w[1:] for w in example.words]

    def swap_argument(self, example: Example, relation: Relation, generator: random.Random) -> None:
        """Replaces one argument by another of the same relation, so that names are not memorized."""
        side = generator.randrange(2)
        mention = example.mentions[(relation.subject, relation.object)[side]]
        if is_isolated(example, mention):
            splice(example, mention.start, mention.end, generator.choice(self.arguments[relation.label, side]))

    def add_list(self, example: Example, relation: Relation, generator: random.Random) -> None:
        """Turns an argument at the end of a phrase into a list of arguments."""
        side = int(example.mentions[relation.object].start > example.mentions[relation.subject].start)
        index = (relation.subject, relation.object)[side]
        mention = example.mentions[index]
        if mention.role not in ("pobj", "dobj", "attr") or not is_isolated(example, mention):
            return
        shared = [r for r in example.relations if index in (r.subject, r.object)]
        end, count = mention.end, generator.choice([1, 1, 2, 3, 5])
        for position in range(count):
            separator = [","] if position < count - 1 else generator.choice([["and"], [",", "and"]])
            words = generator.choice(self.arguments[relation.label, side])
            splice(example, end, end, separator + words)
            end += len(separator) + len(words)
            added = len(example.mentions)
            example.mentions.append(Mention(end - len(words), end))
            for r in shared:
                pair = (added, r.object) if r.subject == index else (r.subject, added)
                example.relations.append(Relation(*pair, r.label, r.target, r.mood, r.verb, r.lemma))

    def use_anaphor(self, example: Example, relation: Relation, generator: random.Random) -> None:
        """Replaces a grammatical subject by a pronoun or by "the" and a class noun."""
        mention = example.mentions[relation.subject]
        if mention.role not in ("nsubj", "nsubjpass", "poss") or not is_isolated(example, mention):
            return
        is_possessive = example.words[mention.end : mention.end + 2] == ["'", "s"]
        before = example.words[mention.start - 1] if mention.start else ","
        if before not in (",", "The", "the"):
            return
        sample = self.has_personal_pronoun[relation.label][:200]
        is_person = sum(sample) > 0.15 * len(sample)
        pronouns = (["his", "her"] if is_person else ["its"]) if is_possessive else ["he", "she"] if is_person else ["it"]
        start, end = mention.start - (before != ","), mention.end + 2 * is_possessive
        words = [generator.choice(pronouns)]
        if not is_person and not is_possessive and self.class_nouns[relation.label] and generator.random() < 0.5:
            words = ["the", generator.choice(self.class_nouns[relation.label])]
        if any(m is not mention and m.start < end and start < m.end for m in example.mentions):
            return
        if start == 0:
            words[0] = words[0].capitalize()
        splice(example, start, end, words)
        mention.start, mention.end = start + len(words) - 1, start + len(words)
        mention.is_gold, mention.labels = False, []

    def add_frame(self, example: Example, relation: Relation, generator: random.Random) -> None:
        """Embeds the sentence under a frame such as "It is a myth that"."""
        mood = generator.choice([Mood.ASSERTED, Mood.DENIED, Mood.UNCERTAIN])
        frame = generator.choice(generator.choice([self.frames[mood], self.verb_frames[mood] or self.frames[mood]]))
        if frame[0] == "Someone":
            frame = generator.choice([["He"], ["She"], ["They"], ["The", "author"], ["Officials"]]) + frame[1:]
        if example.words[0].lower() in FUNCTION_WORDS:
            example.words[0] = example.words[0].lower()
        splice(example, 0, 0, frame)
        if frame in (["If"], ["Unless"]):
            drop_period(example)
            example.words += generator.choice([[",", "much", "will", "change", "."], [",", "we", "are", "wrong", "."]])
        set_mood(example, relation, mood)

    def change_verb(self, example: Example, relation: Relation, generator: random.Random) -> None:
        """Negates the governing verb, or puts it under a modal."""
        verb = relation.verb
        if any(mention.start <= verb < mention.end for mention in example.mentions):
            return
        word, draw = example.words[verb], generator.random()
        if draw < 0.3:
            modal = generator.choice(["may", "might", "could", "would", "should"])
            splice(example, verb, verb + 1, [modal, relation.lemma])
            set_mood(example, relation, Mood.UNCERTAIN)
            return
        if relation.lemma not in AUXILIARY_LEMMAS:
            auxiliary = "does" if word.endswith("s") else "do" if word == relation.lemma else "did"
            choices = [[auxiliary, "not", relation.lemma], [auxiliary + "n", "'", "t", relation.lemma], ["never", word]]
        else:
            choices = [[word, "not"], [word, "not"], [word, "never"], [word + "n", "'", "t"]]
        splice(example, verb, verb + 1, generator.choice(choices))
        set_mood(example, relation, Mood.DENIED)


def set_mood(example: Example, changed: Relation, mood: Mood) -> None:
    """Gives mood to the relations under the same verb as changed, and leaves the others unlabelled."""
    for relation in example.relations:
        relation.mood = mood if relation.verb == changed.verb else Mood.UNKNOWN
    for index in (changed.subject, changed.object):
        example.mentions[index].mood = mood


def join_examples(first: Example, second: Example, generator: random.Random) -> None:
    """Appends second as another clause. Pairs across the two have the right types and no relation."""
    drop_period(first)
    first.words += generator.choice([[";"], [",", "and"], [",", "while"], [",", "but"], [",", "whereas"]])
    splice(second, 0, 0, first.words)
    for relation in second.relations:
        relation.subject += len(first.mentions)
        relation.object += len(first.mentions)
    first.words = second.words
    first.mentions += second.mentions
    first.relations += second.relations
