"""The training objective: span detection, label matching, few-shot episodes and mood."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from reader.batches import Batch
from reader.examples import Mood
from reader.model import RELATION_SIZE, TYPE_SIZE, Heads

BANK_SLOTS = 16
SUPPORT_SIZE = 5
# A vector that is this many steps old came from too different a model.
MAX_AGE = 150


class Bank(nn.Module):
    """Recent vectors of each label, from which an episode draws its support set (Snell et al. 2017)."""

    def __init__(self, label_count: int, size: int) -> None:
        super().__init__()
        self.vectors: Tensor
        self.register_buffer("vectors", torch.zeros(label_count, BANK_SLOTS, size))
        self.steps: Tensor
        self.register_buffer("steps", torch.full((label_count, BANK_SLOTS), -MAX_AGE))
        self.step = 0

    def draw_prototypes(self, labels: Tensor) -> Tensor:
        """Returns the normalized mean of each label's SUPPORT_SIZE newest vectors; zero if under two are recent."""
        steps, slots = self.steps[labels].topk(SUPPORT_SIZE)
        is_recent = steps > self.step - MAX_AGE
        is_recent &= is_recent.sum(1, keepdim=True) >= 2
        return functional.normalize((self.vectors[labels[:, None], slots] * is_recent[:, :, None]).sum(1))

    def store(self, labels: Tensor, vectors: Tensor, is_positive: Tensor) -> None:
        """Overwrites a random slot with each positive vector."""
        slots = torch.randint(BANK_SLOTS, labels.shape, device=labels.device)
        self.step += 1
        self.steps[labels, slots] = torch.where(is_positive, self.step, self.steps[labels, slots])
        self.vectors[labels, slots] = torch.where(is_positive[:, None], vectors.detach(), self.vectors[labels, slots])


def compute_match_loss(logits: Tensor, targets: Tensor, weights: Tensor) -> Tensor:
    """Returns the weighted binary cross-entropy, per unit of positive weight."""
    loss = functional.binary_cross_entropy_with_logits(logits, targets, weights, reduction="sum")
    return loss / (targets * weights).sum().clamp(min=1)


def compute_ranking_loss(logits: Tensor, targets: Tensor, weights: Tensor, entries: tuple[Tensor, Tensor]) -> Tensor:
    """Returns the softmax loss of each positive entry against the other labels of its group."""
    rows, columns = entries
    own = logits[rows, columns]
    is_competitor = (weights[rows] > 0) & (targets[rows] == 0)
    others = logits.index_select(0, rows).masked_fill(~is_competitor, -1e4).logsumexp(1)
    scale = targets[rows, columns] * weights[rows, columns]
    return (functional.softplus(others - own) * scale).sum() / scale.sum().clamp(min=1)


def compute_mood_loss(logits: Tensor, moods: Tensor, knows_denial: Tensor) -> Tensor:
    """Trains two logits: not asserted, and denied."""
    targets = torch.stack([moods > Mood.ASSERTED, moods == Mood.DENIED], 1).float()
    weights = torch.stack([moods >= 0, (moods >= 0) & (knows_denial > 0)], 1).float()
    loss = functional.binary_cross_entropy_with_logits(logits, targets, weights, reduction="sum")
    return loss / weights[:, 0].sum().clamp(min=1)


def build_type_targets(batch: Batch) -> tuple[Tensor, Tensor]:
    """Returns targets and weights by mention and label. Only labels of a mention's own group count."""
    weights = (batch["mentions"][:, 2, None] == batch["type_labels"][:, 1]).float() * 0.25
    targets = torch.zeros_like(weights)
    rows, columns = batch["type_entries"].unbind(1)
    targets[rows, columns] = weights[rows, columns] = torch.ones_like(rows, dtype=torch.float)
    return targets, weights


def build_relation_targets(batch: Batch) -> tuple[Tensor, Tensor]:
    """Returns targets and weights by pair and label.

    The data sets label few of a sentence's relations, so most negatives are weak. The firm ones are a
    rejection, and the sentence's own label on another pair.
    """
    rows, columns, labelled, _ = batch["relation_entries"].unbind(1)
    groups, sentences = batch["relation_labels"][:, 1], batch["pairs"][:, 2]
    is_open, is_positive = groups == 0, (labelled == 1).float()
    same_group = (groups[columns, None] == groups).float() * is_positive[:, None]
    in_group = same_group.new_zeros(len(sentences), len(groups)).index_add(0, rows, same_group) > 0
    in_sentence = same_group.new_zeros(len(batch["sentences"]), len(groups))
    in_sentence.index_put_((sentences[rows], columns), is_positive, accumulate=True)
    weights = torch.where(in_group, torch.where(is_open, 0.03, 0.15), 0.004)
    weights = torch.where(in_sentence[sentences] > 0, torch.where(is_open, 0.5, 0.4), weights)
    targets = torch.zeros_like(weights)
    targets[rows, columns], weights[rows, columns] = is_positive, (labelled >= 0).float()
    return targets, weights * torch.where(is_open, 0.3, 1.0)


class Objective(nn.Module):
    """Computes every loss of a batch from its word vectors."""

    def __init__(self, heads: Heads, type_count: int, relation_count: int) -> None:
        super().__init__()
        self.heads = heads
        self.type_bank, self.relation_bank = Bank(type_count, TYPE_SIZE), Bank(relation_count, RELATION_SIZE)

    def forward(self, words: Tensor, batch: Batch) -> dict[str, Tensor]:
        """Returns the named losses, whose sum is minimized."""
        heads, mentions, entries = self.heads, batch["mentions"], batch["relation_entries"]
        span_logits = heads.score_spans(words[: len(batch["span_targets"])])
        states = heads.embed_mentions(words, mentions[:, 0], mentions[:, 1])
        types, mention_moods = heads.mention_output(states).float().split([TYPE_SIZE, 2], 1)
        relations, pair_moods = heads.embed_pairs(words, states, batch).split([RELATION_SIZE, 2], 1)
        type_labels, relation_labels = heads.embed_labels(words, batch["words"][:, 2], batch["sentence_layout"].shape[1])
        stated_moods = torch.where(entries[:, 2] == 1, entries[:, 3], Mood.UNKNOWN)
        losses = {
            "span": 1.5 * compute_match_loss(span_logits, batch["span_targets"].float(), batch["span_weights"].float()),
            "mention_mood": 0.5 * compute_mood_loss(mention_moods, mentions[:, 3], mentions[:, 4]),
            "pair_mood": compute_mood_loss(pair_moods[entries[:, 0]], stated_moods, torch.ones_like(stated_moods)),
        }
        with torch.autocast("cuda", enabled=False):
            losses |= self.match_labels("type", types, type_labels, build_type_targets(batch), batch)
            losses |= self.match_labels("relation", relations, relation_labels, build_relation_targets(batch), batch)
        return losses

    def match_labels(
        self, kind: str, vectors: Tensor, sequence_vectors: Tensor, expected: tuple[Tensor, Tensor], batch: Batch
    ) -> dict[str, Tensor]:
        """Scores vectors against each label's text and against its prototype."""
        bank, (targets, weights) = self.type_bank if kind == "type" else self.relation_bank, expected
        labels, _, sequences = batch[f"{kind}_labels"].unbind(1)
        rows, columns = batch[f"{kind}_entries"][:, 0], batch[f"{kind}_entries"][:, 1]
        vectors, prototypes = functional.normalize(vectors), bank.draw_prototypes(labels)
        calibration = self.heads.calibration[:2] if kind == "type" else self.heads.calibration[2:]
        losses = {}
        for index, (name, classes) in enumerate((("label", sequence_vectors[sequences]), ("episode", prototypes))):
            logits = vectors @ classes.T * calibration[index, 0].exp() + 10 * calibration[index, 1]
            own_weights = weights * (classes.detach().norm(dim=1) > 0.5)
            loss = compute_match_loss(logits, targets, own_weights)
            loss = loss + 0.4 * compute_ranking_loss(logits, targets, own_weights, (rows, columns))
            losses[f"{kind}_{name}"] = loss * (0.3 if kind == "type" else 0.45)
        if self.training:
            bank.store(labels[columns], vectors[rows], targets[rows, columns] > 0)
        return losses
