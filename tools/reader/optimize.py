"""The optimization loop that both encoders are trained with."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterator

import torch
from torch import Tensor, nn

from reader.batches import Batch

type LossFunction = Callable[[Batch], dict[str, Tensor]]

DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")
REPORT_COUNT = 6
WARMUP_STEPS = 100


def enable_mixed_precision() -> torch.autocast:
    """Returns a context that computes in bfloat16 on a GPU."""
    return torch.autocast("cuda", torch.bfloat16, enabled=DEVICE.type == "cuda")


def compute_losses(function: LossFunction, batch: Batch) -> dict[str, Tensor]:
    """Moves a batch to the device, and runs function in mixed precision."""
    with enable_mixed_precision():
        return function({name: tensor.to(DEVICE, non_blocking=True) for name, tensor in batch.items()})


def format_held_out_losses(modules: nn.Module, function: LossFunction, held_out: list[Batch]) -> str:
    """Returns the mean losses on examples that training never sees."""
    totals: dict[str, float] = defaultdict(float)
    modules.eval()
    with torch.no_grad():
        for batch in held_out:
            for name, loss in compute_losses(function, batch).items():
                totals[name] += loss.item() / len(held_out)
    modules.train()
    return " ".join(f"{name}={total:.3f}" for name, total in totals.items())


def optimize(
    groups: list[tuple[list[nn.Parameter], float]],
    function: LossFunction,
    batches: Iterator[Batch],
    seconds: float,
    report: Callable[[], str],
) -> None:
    """Minimizes the sum of the losses for a fixed time, with a learning rate for each parameter group."""
    optimizer = torch.optim.AdamW([{"params": p, "lr": rate} for p, rate in groups], betas=(0.9, 0.98), fused=True)
    parameters = [parameter for group, _ in groups for parameter in group]
    start, report_count = time.monotonic(), 1
    for step, batch in enumerate(batches, 1):
        progress = min(1, (time.monotonic() - start) / seconds)
        for settings, (_, rate) in zip(optimizer.param_groups, groups, strict=True):
            settings["lr"] = rate * min(1, step / WARMUP_STEPS) * (1 - progress)
        loss = torch.stack(list(compute_losses(function, batch).values())).sum()
        optimizer.zero_grad()
        torch.autograd.backward(loss)
        nn.utils.clip_grad_norm_(parameters, 2.0)
        optimizer.step()
        if progress * REPORT_COUNT >= report_count or step == WARMUP_STEPS:
            report_count += step != WARMUP_STEPS
            print(f"{time.monotonic() - start:.0f} s, step {step}, loss {loss.item():.3f}; held out: {report()}", flush=True)
        if progress == 1:
            return
