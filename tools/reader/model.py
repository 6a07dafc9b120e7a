"""The two encoders and the heads that they share. internal/extract/encoder is the same model in Go."""

import math

import torch
from torch import Tensor, nn
from torch.nn import functional

from reader.batches import ROW_LENGTH, Batch
from reader.examples import MAX_SPAN_WORDS, MAX_WORDS
from reader.features import HASH_ROWS, SHAPE_COUNT

WORD_SIZE = 192
TYPE_SIZE = 128
RELATION_SIZE = 160
# Stored word vectors are int8 at 1/32, so values are clipped to this.
WORD_LIMIT = 127 / 32
ADAPTER_RANK = 48
HEAD_SIZE = 32
DISTANCE_BOUNDS = (1, 2, 3, 4, 6, 9, 14, 22)
MATRICES = (
    "attention.self.query", "attention.self.key", "attention.self.value",
    "attention.output.dense", "intermediate.dense", "output.dense",
)  # fmt: skip
NORMS = ("attention.output.LayerNorm", "output.LayerNorm")


def run_layers(tensors: dict[str, Tensor], hidden: Tensor, sequences: Tensor, dropout: float) -> Tensor:
    """Runs BERT's layers over packed rows. Each layer tensor is stacked, with the layer as its first axis."""
    row_count, length, size = hidden.shape
    mask = (sequences[:, :, None] == sequences[:, None, :])[:, None]
    mask = torch.zeros(mask.shape, dtype=torch.get_autocast_dtype("cuda") if hidden.is_cuda else hidden.dtype,
                       device=hidden.device).masked_fill(~mask, -math.inf)  # fmt: skip
    stacked = dict(tensors)
    for part in ("weight", "bias"):
        stacked[f"qkv.{part}"] = torch.cat([stacked.pop(f"{name}.{part}") for name in MATRICES[:3]], 1)
    layers = {
        name: (tensor if "LayerNorm" in name else tensor.to(mask.dtype)).unbind()
        for name, tensor in stacked.items()
        if not name.startswith("embeddings")
    }

    def project(name: str, layer: int, values: Tensor) -> Tensor:
        return functional.linear(values, layers[f"{name}.weight"][layer], layers[f"{name}.bias"][layer])

    def add_and_normalize(name: str, layer: int, residual: Tensor, update: Tensor) -> Tensor:
        total = residual + functional.dropout(update, dropout)
        return functional.layer_norm(total, (size,), layers[f"{name}.weight"][layer], layers[f"{name}.bias"][layer], 1e-12)

    gain, bias = tensors["embeddings.LayerNorm.weight"], tensors["embeddings.LayerNorm.bias"]
    hidden = functional.dropout(functional.layer_norm(hidden, (size,), gain, bias, 1e-12), dropout)
    for layer in range(len(layers["qkv.weight"])):
        query, key, value = project("qkv", layer, hidden).view(row_count, length, 3, -1, HEAD_SIZE).permute(2, 0, 3, 1, 4)
        context = functional.scaled_dot_product_attention(query, key, value, mask).transpose(1, 2).flatten(2)
        hidden = add_and_normalize(NORMS[0], layer, hidden, project(MATRICES[3], layer, context))
        update = project(MATRICES[5], layer, functional.gelu(project(MATRICES[4], layer, hidden)))
        hidden = add_and_normalize(NORMS[1], layer, hidden, update)
    return hidden


def normalize_words(vectors: Tensor) -> Tensor:
    """Gives word vectors unit variance and the range that storage keeps."""
    return functional.layer_norm(vectors.float(), (WORD_SIZE,), eps=1e-5).clamp(-WORD_LIMIT, WORD_LIMIT)


def average_groups(values: Tensor, groups: Tensor, group_count: int) -> Tensor:
    """Returns the mean row of each group."""
    sums = values.new_zeros(group_count, values.shape[1]).index_add(0, groups, values)
    counts = values.new_zeros(group_count).index_add(0, groups, values.new_ones(len(groups)))
    return sums / counts.clamp(min=1)[:, None]


class NamedParameters(nn.Module):
    """Parameters whose names may contain dots."""

    def __init__(self, tensors: dict[str, Tensor]) -> None:
        super().__init__()
        self.names = list(tensors)
        self.values = nn.ParameterList(tensors.values())

    def to_dict(self) -> dict[str, Tensor]:
        """Returns the parameters by name."""
        return dict(zip(self.names, self.values, strict=True))


class AdaptedEncoder(nn.Module):
    """A frozen pretrained BERT with low-rank adapters (Hu et al. 2021) and an embedding of letter case."""

    def __init__(self, pretrained: dict[str, Tensor], layer_count: int, dropout: float) -> None:
        super().__init__()
        self.frozen = {name: tensor.float() for name, tensor in pretrained.items() if name.startswith("embeddings")}
        for name in (f"{module}.{part}" for module in MATRICES + NORMS for part in ("weight", "bias")):
            self.frozen[name] = torch.stack([pretrained[f"encoder.layer.{k}.{name}"] for k in range(layer_count)]).float()
        adapters = {}
        for name, tensor in self.frozen.items():
            if tensor.dim() == 3:
                adapters[f"{name}.down"] = torch.randn(layer_count, ADAPTER_RANK, tensor.shape[2]) / tensor.shape[2] ** 0.5
                adapters[f"{name}.up"] = torch.zeros(layer_count, tensor.shape[1], ADAPTER_RANK)
            elif "LayerNorm" in name or name.endswith("bias"):
                adapters[f"{name}.delta"] = torch.zeros_like(tensor)
        self.dropout = dropout
        self.adapters = NamedParameters(adapters)
        size = self.frozen["embeddings.LayerNorm.weight"].shape[0]
        self.shapes = nn.Parameter(torch.zeros(SHAPE_COUNT, size))
        self.projection = nn.Linear(size, WORD_SIZE)

    def forward(self, batch: Batch) -> Tensor:
        """Returns one vector for each word."""
        adapters, tensors = self.adapters.to_dict(), dict(self.frozen)
        for name, tensor in self.frozen.items():
            if f"{name}.up" in adapters:
                tensors[name] = tensor + adapters[f"{name}.up"] @ adapters[f"{name}.down"]
            elif f"{name}.delta" in adapters:
                tensors[name] = tensor + adapters[f"{name}.delta"]
        ids, shapes, positions, sequences, words = batch["pieces"].unbind(2)
        hidden = (
            tensors["embeddings.word_embeddings.weight"][ids]
            + tensors["embeddings.position_embeddings.weight"][positions]
            + tensors["embeddings.token_type_embeddings.weight"][0]
            + functional.one_hot(shapes, SHAPE_COUNT).float() @ self.shapes
        )
        hidden = run_layers(tensors, hidden, sequences, self.dropout * self.training)
        pooled = average_groups(hidden.flatten(0, 1), words.flatten(), len(batch["words"]) + 1)[:-1]
        return normalize_words(self.projection(pooled))


class CompactEncoder(nn.Module):
    """A small BERT over hashed word features, trained from scratch to imitate the AdaptedEncoder."""

    LAYER_COUNT, EMBEDDING_SIZE, INTERMEDIATE_SIZE = 4, 96, 512

    def __init__(self) -> None:
        super().__init__()
        size, tensors = WORD_SIZE, {}
        shapes = [(size, size)] * 4 + [(self.INTERMEDIATE_SIZE, size), (size, self.INTERMEDIATE_SIZE)]
        for name, shape in zip(MATRICES, shapes, strict=True):
            tensors[f"{name}.weight"] = torch.randn(self.LAYER_COUNT, *shape) * 0.03
            tensors[f"{name}.bias"] = torch.zeros(self.LAYER_COUNT, shape[0])
        for name, shape1 in [*((norm, (self.LAYER_COUNT, size)) for norm in NORMS), ("embeddings.LayerNorm", (size,))]:
            tensors[f"{name}.weight"], tensors[f"{name}.bias"] = torch.ones(shape1), torch.zeros(shape1)
        self.layers = NamedParameters(tensors)
        self.table = nn.Parameter(torch.randn(HASH_ROWS, self.EMBEDDING_SIZE) * 0.05)
        self.expansion = nn.Linear(self.EMBEDDING_SIZE, size)
        self.shapes = nn.Parameter(torch.randn(SHAPE_COUNT, size) * 0.05)
        angles = torch.arange(MAX_WORDS)[:, None] / 300 ** torch.linspace(0, 1, size // 2)
        self.positions = nn.Parameter(torch.cat([angles.sin(), angles.cos()], 1) * 0.15)
        self.projection = nn.Linear(size, WORD_SIZE)

    def forward(self, batch: Batch) -> Tensor:
        """Returns one vector for each word."""
        shapes, positions, sequences, offsets = batch["words"].unbind(1)
        features = functional.embedding(batch["word_hashes"], self.table)
        if self.training:
            # Dropping the whole-word rows prepares for words that training never saw.
            is_unknown = torch.rand(len(features), 1, 1, device=features.device) < 0.04
            features = torch.cat([features[:, :2] * ~is_unknown, features[:, 2:]], 1)
        words = self.expansion(features.sum(1)).float() + functional.embedding(shapes, self.shapes)
        words = words + functional.embedding(positions, self.positions)
        row_count = len(batch["word_layout"])
        hidden = words.new_zeros(row_count * ROW_LENGTH, WORD_SIZE).index_copy(0, offsets, words)
        numbers = sequences.new_full((row_count * ROW_LENGTH,), -1).index_copy(0, offsets, sequences)
        hidden = run_layers(self.layers.to_dict(), hidden.view(row_count, ROW_LENGTH, -1), numbers.view(row_count, -1), 0)
        return normalize_words(self.projection(hidden.flatten(0, 1).index_select(0, offsets)))


class Heads(nn.Module):
    """Turns word vectors into span scores and into vectors of mentions, pairs and labels."""

    def __init__(self) -> None:
        super().__init__()
        span_size, mention_size, role_size, pair_size = 96, 384, 128, 384
        self.span_input = nn.Linear(WORD_SIZE, 3 * span_size)
        self.span_widths = nn.Parameter(torch.zeros(MAX_SPAN_WORDS, span_size))
        self.span_output = nn.Linear(span_size, 3)
        nn.init.constant_(self.span_output.bias, -4)
        self.mention_input = nn.Linear(3 * WORD_SIZE, mention_size)
        # A type vector, then two mood logits.
        self.mention_output = nn.Linear(mention_size, TYPE_SIZE + 2)
        # For each role: a vector, and a query over the sentence's words.
        self.roles = nn.Linear(mention_size, 2 * (role_size + WORD_SIZE))
        self.between_bias = nn.Parameter(torch.ones(1))
        self.pair_input = nn.Linear(3 * role_size + WORD_SIZE, pair_size)
        self.pair_distances = nn.Parameter(torch.zeros(2 * (len(DISTANCE_BOUNDS) + 1), pair_size))
        self.pair_output = nn.Linear(pair_size, RELATION_SIZE + 2)
        self.label_input = nn.Linear(WORD_SIZE, mention_size)
        self.label_output = nn.Linear(mention_size, TYPE_SIZE + RELATION_SIZE)
        # Rows: types by label, types by prototype, relations by label, relations by prototype.
        # Columns: the logarithm of the cosine's scale, and a tenth of the bias.
        self.calibration = nn.Parameter(torch.tensor([[math.log(14), -0.7]] * 4))
        self.distance_bounds: Tensor
        self.register_buffer("distance_bounds", torch.tensor(DISTANCE_BOUNDS), persistent=False)

    def score_spans(self, words: Tensor) -> Tensor:
        """Returns logits by first word, width and output."""
        first, last, inner = self.span_input(words).chunk(3, 1)

        def list_windows(values: Tensor) -> Tensor:
            return functional.pad(values, (0, 0, 0, MAX_SPAN_WORDS - 1)).unfold(0, MAX_SPAN_WORDS, 1).transpose(1, 2)

        widths = torch.arange(1, MAX_SPAN_WORDS + 1, device=words.device)[:, None]
        hidden = first[:, None] + list_windows(last) + list_windows(inner).cumsum(1) / widths + self.span_widths
        logits: Tensor = self.span_output(hidden.relu())
        return logits.float()

    def embed_mentions(self, words: Tensor, starts: Tensor, ends: Tensor) -> Tensor:
        """Returns each mention's hidden state."""
        sums = functional.pad(words.T.contiguous().cumsum(1).T, (0, 0, 1, 0))
        means = (sums.index_select(0, ends) - sums.index_select(0, starts)) / (ends - starts)[:, None]
        parts = [words.index_select(0, starts), words.index_select(0, ends - 1), means]
        return functional.gelu(self.mention_input(torch.cat(parts, 1)))

    def embed_pairs(self, words: Tensor, states: Tensor, batch: Batch) -> Tensor:
        """Returns each pair's relation vector and mood logits."""
        subjects, objects, sentences = batch["pairs"].unbind(1)
        as_subject, as_object = self.roles(states).chunk(2, 1)
        subject, subject_query = as_subject.index_select(0, subjects).tensor_split([-WORD_SIZE], 1)
        value, object_query = as_object.index_select(0, objects).tensor_split([-WORD_SIZE], 1)
        starts, ends = batch["mentions"][:, 0], batch["mentions"][:, 1]
        gap_start = torch.minimum(ends[subjects], ends[objects])
        gap_end = torch.maximum(starts[subjects], starts[objects])
        context = self.attend(words, subject_query + object_query, sentences, (gap_start, gap_end), batch)
        distances = 2 * torch.bucketize(gap_end - gap_start, self.distance_bounds, right=True)
        distances = functional.one_hot(distances + (starts[subjects] > starts[objects]), len(self.pair_distances))
        hidden = self.pair_input(torch.cat([subject, value, subject * value, context], 1))
        outputs: Tensor = self.pair_output(functional.gelu(hidden + distances.float() @ self.pair_distances))
        return outputs.float()

    def attend(self, words: Tensor, queries: Tensor, sentences: Tensor, gap: tuple[Tensor, Tensor], batch: Batch) -> Tensor:
        """Pools each pair's sentence by attention, with a bias for the words in the gap between its mentions."""
        offsets, lengths = batch["sentences"].unbind(1)
        steps = torch.arange(len(batch["sentence_layout"]), device=words.device)
        positions = (offsets[:, None] + steps).clamp(max=len(words) - 1)
        padded = words.to(queries.dtype).index_select(0, positions.flatten()).view(*positions.shape, -1)
        # Pairs are in sentence order, so a pair's slot is its distance from its sentence's first pair.
        slot_count = 132
        slots = sentences * slot_count + torch.arange(len(sentences), device=words.device)
        slots = slots - torch.searchsorted(sentences.contiguous(), sentences.contiguous())

        def scatter_slots(values: Tensor) -> Tensor:
            dense = values.new_zeros(len(offsets) * slot_count, values.shape[1]).index_copy(0, slots, values)
            return dense.view(len(offsets), slot_count, -1)

        logits = (scatter_slots(queries) @ padded.transpose(1, 2)).flatten(0, 1).index_select(0, slots) / WORD_SIZE**0.5
        is_between = (positions[sentences] >= gap[0][:, None]) & (positions[sentences] < gap[1][:, None])
        logits = (logits + is_between * self.between_bias).masked_fill(steps >= lengths[sentences, None], -math.inf)
        return (scatter_slots(logits.softmax(1).to(padded.dtype)) @ padded).flatten(0, 1).index_select(0, slots)

    def embed_labels(self, words: Tensor, sequences: Tensor, sequence_count: int) -> tuple[Tensor, Tensor]:
        """Returns every sequence's vector as the name of a type, and as the name of a relation."""
        outputs = self.label_output(functional.gelu(self.label_input(average_groups(words, sequences, sequence_count))))
        types, relations = outputs.float().split([TYPE_SIZE, RELATION_SIZE], 1)
        return functional.normalize(types), functional.normalize(relations)
