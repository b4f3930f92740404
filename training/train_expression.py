"""Trains the built-in expression network on the vote distributions of FER+.

    python training/train_expression.py ferplus_train.npz checkpoint.pt

The file holds `images` (n, 48, 48) and `votes` (n, 10) in FER+'s order of classes. A run takes about 35
minutes of one core that has bfloat16, and a stopped run goes on from its checkpoint. export_expression.py
then turns the checkpoint into the shipped model.
"""

import argparse
import time
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
import torch
from expression_negatives import unreadable, with_real_hand
from expression_network import HAND, UNREADABLE, ExpressionNetwork, FilterMuon
from expression_pictures import SIDE, as_filmed
from torch import Tensor
from torch.nn import functional

FACES_PER_BATCH, NEGATIVES_PER_BATCH, HANDS_PER_BATCH = 241, 12, 3
FILTER_RATE, OTHER_RATE = 0.02, 0.004
HELD_OUT_EVERY = 20


class Faces(NamedTuple):
    images: np.ndarray
    votes: np.ndarray
    has_hand: np.ndarray


def split(path: Path) -> tuple[Faces, Faces]:
    """The faces to train on, and those held out for choosing settings."""
    with np.load(path) as file:
        images, votes = file["images"], file["votes"].astype(np.float32)
    rows = np.arange(len(images))
    hand_rows = Path(__file__).with_name("expression_hands.txt").read_text().partition("\n")[2].split()
    has_hand, held = np.isin(rows, np.array(hand_rows, int)), rows % HELD_OUT_EVERY == 0
    return Faces(images[~held], votes[~held], has_hand[~held]), Faces(images[held], votes[held], has_hand[held])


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


def loss_of(logits: Tensor, votes: np.ndarray, has_hand: np.ndarray) -> Tensor:
    """The batch holds faces with these votes, then negatives, then faces given a real hand."""
    faces, negatives, given_hands = logits.split([len(votes), NEGATIVES_PER_BATCH, HANDS_PER_BATCH])
    expression = functional.cross_entropy(faces[:, :8], torch.from_numpy(vote_shares(votes)))
    # Faces that puzzled the taggers are often covered ones, so they do not teach what is readable.
    readable = (votes[:, :8].max(1) > 5) | ((votes[:, 8:].sum(1) == 0) & ~has_hand)
    should_be_low = torch.cat([faces[readable, UNREADABLE], faces[~has_hand, HAND]])
    should_be_high = torch.cat([negatives[:, UNREADABLE], faces[has_hand, HAND], given_hands[:, HAND]])
    return expression + functional.softplus(torch.cat([should_be_low, -should_be_high])).sum() / len(logits)


def held_out_accuracy(network: ExpressionNetwork, images: np.ndarray, votes: np.ndarray) -> float:
    clear = votes[:, :8].max(1) > 5
    with torch.no_grad():
        predicted = logits_of(network.eval(), images[clear])[:, :8].argmax(1).numpy()
    network.train()
    return float(np.mean(predicted == votes[clear].argmax(1)))


def train(data: Path, checkpoint: Path, n_steps: int) -> None:
    (images, votes, has_hand), held_out = split(data)
    chances = draw_chances(vote_shares(votes))
    network = ExpressionNetwork().to(memory_format=torch.channels_last)
    filters = [p for p in network.stages.parameters() if p.ndim == 4]
    others = [p for p in network.parameters() if all(p is not f for f in filters)]
    optimisers = [FilterMuon(filters, FILTER_RATE), torch.optim.AdamW(others, OTHER_RATE, weight_decay=0.02)]
    step = 0
    if checkpoint.exists():
        saved = torch.load(checkpoint)
        step = saved["step"]
        for part, state in zip([network, *optimisers], saved["states"], strict=True):
            part.load_state_dict(state)

    while step < n_steps:
        torch.manual_seed(step)
        progress, rng = step / n_steps, np.random.default_rng(step)
        # Small pictures are twice as quick, and teach as much early on.
        side = 32 if progress < 0.3 else 40 if progress < 0.6 else SIDE
        rows = rng.choice(len(images), FACES_PER_BATCH, replace=False, p=chances)
        negatives = [unreadable(images[row], rng) for row in rows[:NEGATIVES_PER_BATCH]]
        hands = [with_real_hand(images[row], rng.choice(images[has_hand]), rng) for row in rows[:HANDS_PER_BATCH]]
        batch = [*images[rows], *negatives, *hands]
        pictures = np.stack([as_filmed(picture, rng, side, gentle=progress > 0.8) for picture in batch])
        loss = loss_of(logits_of(network, pictures), votes[rows], has_hand[rows])
        loss.backward()
        for optimiser in optimisers:
            optimiser.param_groups[0]["lr"] = optimiser.defaults["lr"] * min((step + 1) / 30, 1 - progress)
            optimiser.step()
            optimiser.zero_grad()
        step += 1
        if step % 100 == 0 or step == n_steps:
            states = [part.state_dict() for part in [network, *optimisers]]
            torch.save({"step": step, "states": states}, checkpoint)
            report = f"{time.process_time():5.0f} s  step {step}  loss {loss.item():.3f}"
            if side == SIDE and (step % 600 == 0 or step == n_steps):
                report += f"  held out {held_out_accuracy(network, held_out.images, held_out.votes):.3f}"
            print(report, flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("checkpoint", type=Path)
    parser.add_argument("--steps", type=int, default=6600)
    arguments = parser.parse_args()
    torch.manual_seed(0)
    torch.set_num_threads(1)
    cv2.setNumThreads(1)
    train(arguments.data, arguments.checkpoint, arguments.steps)


if __name__ == "__main__":
    main()
