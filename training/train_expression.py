"""Trains the built-in expression network on the vote distributions of FER+.

    python training/train_expression.py ferplus_train.npz checkpoint.pt --minutes 37

The file holds `images` (n, 48, 48) and `votes` (n, 10) in FER+'s order of classes. The schedule follows
processor time, on one core, and a stopped run goes on from its checkpoint. export_expression.py then
turns the checkpoint into the shipped model.
"""

import argparse
import time
from pathlib import Path

import cv2
import numpy as np
import torch
from expression_negatives import unreadable
from expression_network import ExpressionNetwork, FilterMuon
from expression_pictures import SIDE, as_filmed
from torch import Tensor
from torch.nn import functional

FACES_PER_BATCH, NEGATIVES_PER_BATCH = 242, 14
FILTER_RATE, OTHER_RATE = 0.03, 0.004
HELD_OUT_EVERY = 20


def split(path: Path) -> tuple[tuple[np.ndarray, np.ndarray], tuple[np.ndarray, np.ndarray]]:
    """Images and votes to train on, and those held out for choosing settings."""
    with np.load(path) as file:
        images, votes = file["images"], file["votes"].astype(np.float32)
    held = np.arange(len(images)) % HELD_OUT_EVERY == 0
    return (images[~held], votes[~held]), (images[held], votes[held])


def vote_shares(votes: np.ndarray) -> np.ndarray:
    """Shares of the eight expressions. A lone vote is mostly noise, so it counts half."""
    counted = np.where(votes == 1, 0.5, votes)[:, :8] + 1e-4
    return counted / counted.sum(1, keepdims=True)


def draw_chances(shares: np.ndarray) -> np.ndarray:
    """Rare expressions are shown more often, and easy smiles less."""
    weights = shares @ shares.mean(0, dtype=np.float64) ** -0.4
    return weights / weights.sum()


def logits_of(network: ExpressionNetwork, pictures: np.ndarray) -> Tensor:
    with torch.autocast("cpu", torch.bfloat16):
        return network(torch.from_numpy(pictures)[:, None].float()).float()


def loss_of(logits: Tensor, votes: np.ndarray) -> Tensor:
    """The batch's first rows are faces with these votes, and the rest are negatives."""
    expression = functional.cross_entropy(logits[: len(votes), :8], torch.from_numpy(vote_shares(votes)))
    is_negative = (torch.arange(len(logits)) >= len(votes)).float()
    # Faces that puzzled the taggers are often covered ones, so they do not teach what is readable.
    counts = torch.ones(len(logits))
    counts[: len(votes)] = torch.from_numpy((votes[:, :8].max(1) > 5) | (votes[:, 8:].sum(1) == 0))
    return expression + functional.binary_cross_entropy_with_logits(logits[:, 8], is_negative, counts)


def held_out_accuracy(network: ExpressionNetwork, images: np.ndarray, votes: np.ndarray) -> float:
    clear = votes[:, :8].max(1) > 5
    with torch.no_grad():
        predicted = logits_of(network.eval(), images[clear])[:, :8].argmax(1).numpy()
    network.train()
    return float(np.mean(predicted == votes[clear].argmax(1)))


def train(data: Path, checkpoint: Path, seconds: float) -> None:
    (images, votes), held_out = split(data)
    chances = draw_chances(vote_shares(votes))
    network = ExpressionNetwork().to(memory_format=torch.channels_last)
    filters = [p for p in network.stages.parameters() if p.ndim == 4]
    others = [p for p in network.parameters() if all(p is not f for f in filters)]
    optimisers = [FilterMuon(filters, FILTER_RATE), torch.optim.AdamW(others, OTHER_RATE, weight_decay=0.02)]
    spent, step = 0.0, 0
    if checkpoint.exists():
        saved = torch.load(checkpoint)
        spent, step = saved["spent"], saved["step"]
        for part, state in zip([network, *optimisers], saved["states"], strict=True):
            part.load_state_dict(state)
    started = time.process_time() - spent

    while spent < seconds:
        progress, rng = spent / seconds, np.random.default_rng(step)
        # Small pictures are twice as quick, and teach as much early on.
        side = 32 if progress < 0.25 else SIDE
        rows = rng.choice(len(images), FACES_PER_BATCH, replace=False, p=chances)
        negatives = [unreadable(images[row], rng) for row in rows[:NEGATIVES_PER_BATCH]]
        pictures = np.stack(
            [as_filmed(picture, rng, side, gentle=progress > 0.8) for picture in [*images[rows], *negatives]]
        )
        loss = loss_of(logits_of(network, pictures), votes[rows])
        loss.backward()
        for optimiser in optimisers:
            optimiser.param_groups[0]["lr"] = optimiser.defaults["lr"] * min((step + 1) / 30, 1 - progress)
            optimiser.step()
            optimiser.zero_grad()
        spent, step = time.process_time() - started, step + 1
        if step % 100 == 0 or spent >= seconds:
            states = [part.state_dict() for part in [network, *optimisers]]
            torch.save({"spent": spent, "step": step, "states": states}, checkpoint)
            report = f"{spent:5.0f} s  step {step}  loss {loss.item():.3f}"
            if side == SIDE and (step % 400 == 0 or spent >= seconds):
                report += f"  held out {held_out_accuracy(network, *held_out):.3f}"
            print(report, flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("checkpoint", type=Path)
    parser.add_argument("--minutes", type=float, default=37)
    arguments = parser.parse_args()
    torch.manual_seed(0)
    torch.set_num_threads(1)
    cv2.setNumThreads(1)
    train(arguments.data, arguments.checkpoint, arguments.minutes * 60)


if __name__ == "__main__":
    main()
