"""Samples examples, and packs them with their label texts into tensors."""

import csv
import lzma
import random
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import permutations
from pathlib import Path

import numpy as np
import torch
from tokenizers import BertWordPieceTokenizer
from torch.utils.data import IterableDataset, get_worker_info

from reader.augment import Augmenter, join_examples, list_closed_relations
from reader.examples import MAX_SPAN_WORDS, MAX_WORDS, OPEN_GROUP, Example, Mood, parse_example, split_words
from reader.features import MAX_PIECES_PER_WORD, SPECIAL_SHAPE, classify_shape, hash_features

type Batch = dict[str, torch.Tensor]

SOURCE_WEIGHTS = {
    "fewrel": 330, "webred": 100, "knowledgenet": 45, "core": 20, "fewrel-pubmed": 4, "few-nerd": 170,
    "medmentions": 90, "wikipedia": 200, "stackoverflow": 8, "somesci": 5, "wet-lab": 3, "materials": 3,
    "wnut17": 4, "snips": 3, "multiconer2": 4, "uds-ih2": 5,
}  # fmt: skip
# The span scorer has three outputs: any mention, a proper name, and a technical term. A source that labels
# every mention of its kind trains the output of that kind.
EXHAUSTIVE_OUTPUTS = {"few-nerd": 1, "wnut17": 1, "medmentions": 2}
ROW_LENGTH = 160
MAX_MENTIONS = 12
# One example in HELD_OUT_EVERY is never trained on.
HELD_OUT_EVERY = 100
CLS_ID, SEP_ID, UNKNOWN_ID = 101, 102, 100


@dataclass
class LabelSet:
    """The labels of types or of relations, with the texts that describe each."""

    names: list[str]
    texts: list[list[list[str]]]
    indexes: dict[str, int] = field(init=False)
    groups: list[int] = field(init=False)
    group_indexes: dict[str, int] = field(init=False)

    def __post_init__(self) -> None:
        self.indexes = {name: index for index, name in enumerate(self.names)}
        self.group_indexes = {OPEN_GROUP: 0}
        self.groups = [self.group_indexes.setdefault(n.split(":")[0], len(self.group_indexes)) for n in self.names]


def build_label_set(counts: Counter[str], descriptions: dict[str, str]) -> LabelSet:
    """Describes each label by its name, and a quarter of the time by its description."""
    names = sorted(counts)
    texts = []
    for name in names:
        text = name.split(":", 1)[1]
        variants = [text] * 3 + [descriptions.get(text) or text]
        if name.startswith("few-nerd"):
            variants += [text.split()[0]] * 3
        texts.append([split_words(variant)[:16] for variant in variants])
    return LabelSet(names, texts)


class Tokenizer:
    """Splits words into the pretrained encoder's pieces."""

    def __init__(self, vocabulary_path: Path) -> None:
        self.word_pieces = BertWordPieceTokenizer(str(vocabulary_path))
        self.cache: dict[str, tuple[list[int], int]] = {}

    def encode_word(self, word: str) -> tuple[list[int], int]:
        """Returns a word's piece ids and its shape."""
        if word not in self.cache:
            pieces = self.word_pieces.encode(word, add_special_tokens=False).ids[:MAX_PIECES_PER_WORD]
            self.cache[word] = (pieces or [UNKNOWN_ID], classify_shape(word))
        return self.cache[word]


class Corpus:
    """All examples, as unparsed lines, with their labels."""

    def __init__(self, directory: Path, vocabulary_path: Path, stride: int) -> None:
        self.lines: dict[str, list[str]] = defaultdict(list)
        self.held_out: dict[str, list[str]] = defaultdict(list)
        self.lines_by_relation: dict[str, list[str]] = defaultdict(list)
        types: Counter[str] = Counter()
        relations: Counter[str] = Counter()
        labelled = []
        with lzma.open(directory / "examples.jsonl.xz", "rt", encoding="utf-8") as file:
            for line in file.read().split("\n")[:-1:stride]:
                example = parse_example(line)
                types.update(label for mention in example.mentions for label in mention.labels)
                relations.update(relation.label for relation in example.relations)
                is_held_out = zlib.crc32(line.encode()) % HELD_OUT_EVERY == 0
                (self.held_out if is_held_out else self.lines)[example.source].append(line)
                if closed := list_closed_relations(example):
                    labelled.append(example)
                    if not is_held_out:
                        self.lines_by_relation[closed[0].label].append(line)
        with (directory / "relations.tsv").open(encoding="utf-8") as table:
            rows = csv.DictReader(table, delimiter="\t", quoting=csv.QUOTE_NONE)
            descriptions = {row["relation"]: row["description"] for row in rows}
        self.types, self.relations = build_label_set(types, {}), build_label_set(relations, descriptions)
        self.augmenter = Augmenter(labelled, directory / "megaveridicality.jsonl.gz")
        self.tokenizer = Tokenizer(vocabulary_path)

    def sample_examples(self, count: int, generator: random.Random, *, held_out: bool) -> list[Example]:
        """Draws examples by SOURCE_WEIGHTS; those for training are augmented."""
        pool = self.held_out if held_out else self.lines
        examples = []
        for source in generator.choices(list(pool), [SOURCE_WEIGHTS[name] for name in pool], k=count):
            example = parse_example(generator.choice(pool[source]))
            if not held_out:
                closed = list_closed_relations(example)
                if closed and generator.random() < 0.08 and (similar := self.lines_by_relation[closed[0].label]):
                    join_examples(example, parse_example(generator.choice(similar)), generator)
                self.augmenter.augment(example, generator)
            piece_count = sum(len(self.tokenizer.encode_word(word)[0]) for word in example.words)
            if len(example.words) <= MAX_WORDS and piece_count <= ROW_LENGTH - 2:
                examples.append(example)
        return examples


def pack_rows(lengths: list[int]) -> tuple[list[int], int]:
    """Packs sequences into rows of ROW_LENGTH; returns each one's flat offset and the row count."""
    offsets = [0] * len(lengths)
    free: list[int] = []
    for index in sorted(range(len(lengths)), key=lambda k: -lengths[k]):
        row = next((k for k, room in enumerate(free) if room >= lengths[index]), len(free))
        if row == len(free):
            free.append(ROW_LENGTH)
        offsets[index] = (row + 1) * ROW_LENGTH - free[row]
        free[row] -= lengths[index]
    return offsets, len(free)


def pack_sequences(tokenizer: Tokenizer, sequences: list[list[str]]) -> dict[str, np.ndarray]:
    """Packs word sequences twice: as word pieces for the pretrained encoder, and as words for the compact one."""
    encoded = [[tokenizer.encode_word(word) for word in words] for words in sequences]
    word_count = sum(map(len, sequences))
    offsets, row_count = pack_rows([2 + sum(len(pieces) for pieces, _ in words) for words in encoded])
    # Columns: piece id, shape, position, sequence number, word number.
    pieces = np.zeros((row_count * ROW_LENGTH, 5), np.int64)
    pieces[:, 3], pieces[:, 4] = -1, word_count
    word_offsets, word_row_count = pack_rows([len(words) for words in sequences])
    # Columns: shape, position, sequence number, flat offset in the packed rows.
    word_rows: list[tuple[int, int, int, int]] = []
    for number, words in enumerate(encoded):
        rows = [(CLS_ID, SPECIAL_SHAPE, 0, number, word_count)]
        for position, (ids, shape) in enumerate(words):
            rows += [(piece, shape, len(rows) + k, number, len(word_rows)) for k, piece in enumerate(ids)]
            word_rows.append((shape, position, number, word_offsets[number] + position))
        rows.append((SEP_ID, SPECIAL_SHAPE, len(rows), number, word_count))
        pieces[offsets[number] : offsets[number] + len(rows)] = rows
    return {
        "pieces": pieces.reshape(row_count, ROW_LENGTH, 5),
        "words": np.array(word_rows),
        "word_hashes": np.array([hash_features(word) for words in sequences for word in words]),
        "word_layout": np.zeros((word_row_count, 0)),
    }


def build_span_targets(examples: list[Example]) -> dict[str, np.ndarray]:
    """Returns targets and loss weights by first word, width and output."""
    word_count = sum(len(example.words) for example in examples)
    targets = np.zeros((word_count, MAX_SPAN_WORDS, 3), np.float16)
    weights = np.zeros_like(targets)
    offset = 0
    for example in examples:
        length = len(example.words)
        starts = np.arange(length)[:, None]
        ends = starts + np.arange(1, MAX_SPAN_WORDS + 1)
        gold = [m for m in example.mentions if m.is_gold and m.end - m.start <= MAX_SPAN_WORDS]
        covered = np.zeros(length + MAX_SPAN_WORDS + 1)
        for mention in gold:
            covered[mention.start + 1 : mention.end + 1] = 1
        covered = covered.cumsum()
        is_valid = (ends <= length) * bool(gold)
        # Outside the labelled mentions a span is only probably no mention.
        own = weights[offset : offset + length]
        own[:, :, 0] = is_valid * np.where(covered[ends] > covered[starts], 1, 0.03)
        outputs = [0]
        if output := EXHAUSTIVE_OUTPUTS.get(example.source):
            own[:, :, output] = is_valid
            outputs.append(output)
        for mention in gold:
            targets[offset + mention.start, mention.end - mention.start - 1, outputs] = 1
        offset += length
    return {"span_targets": targets, "span_weights": weights}


def select_mentions(example: Example, generator: random.Random) -> list[int]:
    """Returns up to MAX_MENTIONS mention indexes, the labelled ones first."""
    closed = {k for r in example.relations if not r.label.startswith(OPEN_GROUP) for k in (r.subject, r.object)}
    order = sorted(
        range(len(example.mentions)),
        key=lambda k: (k not in closed, generator.random() - 0.5 * example.mentions[k].is_gold),
    )
    return order[:MAX_MENTIONS]


class BatchBuilder:
    """Collects the mentions, pairs and labels of one batch."""

    def __init__(self, corpus: Corpus, generator: random.Random) -> None:
        self.corpus, self.generator = corpus, generator
        # Each maps a label to its column in this batch.
        self.type_columns: dict[int, int] = {}
        self.relation_columns: dict[int, int] = {}
        self.rows: dict[str, list[tuple[int, ...]]] = defaultdict(list)

    def add_example(self, example: Example, offset: int) -> None:
        """Adds an example whose first word has the flat index offset."""
        types, rows = self.corpus.types, self.rows
        selected = select_mentions(example, self.generator)
        numbers = {index: len(rows["mentions"]) + k for k, index in enumerate(selected)}
        is_plain = all(relation.mood == Mood.ASSERTED for relation in example.relations) and bool(example.relations)
        for index, number in numbers.items():
            mention = example.mentions[index]
            is_typed = mention.labels or (example.source in EXHAUSTIVE_OUTPUTS and not mention.is_gold)
            group = types.group_indexes.get(example.source, -1) if is_typed else -1
            mood = Mood.ASSERTED if is_plain and mention.is_gold and mention.mood < 0 else mention.mood
            knows_denial = int(example.source != "uds-ih2")
            rows["mentions"].append((offset + mention.start, offset + mention.end, group, mood, knows_denial))
            for label in mention.labels:
                rows["type_entries"].append((number, self.type_columns.setdefault(types.indexes[label], len(self.type_columns))))
        if example.relations:
            self.add_pairs(example, offset, numbers)

    def add_pairs(self, example: Example, offset: int, numbers: dict[int, int]) -> None:
        """Adds every ordered pair of disjoint mentions, and the sentence's labels."""
        rows, sentence = self.rows, len(self.rows["sentences"])
        rows["sentences"].append((offset, len(example.words)))
        pair_numbers = {}
        for a, b in permutations(numbers, 2):
            first, second = example.mentions[a], example.mentions[b]
            if first.end <= second.start or second.end <= first.start:
                pair_numbers[a, b] = len(rows["pairs"])
                rows["pairs"].append((numbers[a], numbers[b], sentence))
        for relation in example.relations:
            if (pair := pair_numbers.get((relation.subject, relation.object))) is not None:
                label = self.corpus.relations.indexes[relation.label]
                column = self.relation_columns.setdefault(label, len(self.relation_columns))
                rows["relation_entries"].append((pair, column, relation.target, relation.mood))

    def build(self, examples: list[Example]) -> Batch:
        """Returns the tensors of a batch."""
        offset = 0
        for example in examples:
            self.add_example(example, offset)
            offset += len(example.words)
        sequences = [example.words for example in examples]
        arrays = {name: np.array(rows) for name, rows in self.rows.items()}
        for kind, labels, columns in (
            ("type", self.corpus.types, self.type_columns),
            ("relation", self.corpus.relations, self.relation_columns),
        ):
            for label in self.generator.choices(range(len(labels.names)), k=len(examples) // 10):
                columns.setdefault(label, len(columns))
            arrays[f"{kind}_labels"] = np.array(
                [(label, labels.groups[label], len(sequences) + column) for label, column in columns.items()]
            )
            sequences += [self.generator.choice(labels.texts[label]) for label in columns]
        arrays["sentence_layout"] = np.zeros((int(arrays["sentences"][:, 1].max()), len(sequences), 0))
        arrays |= pack_sequences(self.corpus.tokenizer, sequences) | build_span_targets(examples)
        return {name: torch.from_numpy(array) for name, array in arrays.items()}


class BatchStream(IterableDataset[Batch]):
    """An endless stream of training batches."""

    def __init__(self, corpus: Corpus, batch_size: int) -> None:
        self.corpus, self.batch_size = corpus, batch_size

    def __iter__(self) -> Iterator[Batch]:
        worker = get_worker_info()
        generator = random.Random(worker.seed if worker else 0)
        while True:
            examples = self.corpus.sample_examples(self.batch_size, generator, held_out=False)
            yield BatchBuilder(self.corpus, generator).build(examples)
