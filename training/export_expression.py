"""Turns a checkpoint of train_expression.py into the shipped ONNX file.

    python training/export_expression.py ferplus_train.npz checkpoint.pt src/playlens/face/expression.onnx

It first prints what each strength of class balancing gives on the faces held out of the training file,
and how many of those faces each limit of doubt would pass over.
"""

import argparse
from pathlib import Path

import numpy as np
import onnx
import torch
from expression_network import HAND, UNREADABLE, ExpressionNetwork
from expression_pictures import SIDE
from scipy.special import expit
from train_expression import Faces, draw_chances, logits_of, split, vote_shares


def class_offsets(votes: np.ndarray) -> np.ndarray:
    """Added to the logits in full, these make every class equally likely beforehand (Menon et al., 2021)."""
    shares = vote_shares(votes)
    offsets = -np.log(draw_chances(shares) @ shares)
    return offsets - offsets.mean()


def print_trade_off(network: ExpressionNetwork, offsets: np.ndarray, held_out: Faces) -> None:
    images, votes, has_hand = held_out
    with torch.no_grad():
        logits = (logits_of(network, images) + logits_of(network, images[:, :, ::-1].copy())).numpy() / 2
    labels, clear = votes[:, :8].argmax(1), votes[:, :8].max(1) > 5
    for balance in np.arange(0, 1.01, 0.1):
        right = (logits[:, :8] + balance * offsets).argmax(1) == labels
        # Too few rare faces have a clear majority, so recall counts every face, under its most voted class.
        recall = np.mean([right[labels == label].mean() for label in range(8)])
        print(f"balance {balance:.1f}  accuracy {right[clear].mean():.3f}  mean recall {recall:.3f}")
    doubt = expit(logits[:, [UNREADABLE, HAND]].max(1))
    for limit in (0.5, 0.3, 0.1, 0.03):
        hands, others = (np.mean(doubt[rows] > limit) for rows in (has_hand, clear & ~has_hand))
        print(f"doubt over {limit}: {hands:.2f} of {has_hand.sum()} faces with a hand, {others:.3f} of clear faces")


def save(network: ExpressionNetwork, path: Path) -> None:
    """Filters are stored as float16, which halves the file, and are widened as it loads."""
    example, axes = (torch.zeros(1, 1, SIDE, SIDE),), {"faces": {0: "n"}, "logits": {0: "n"}}
    torch.onnx.export(
        network, example, path, input_names=["faces"], output_names=["logits"], dynamic_axes=axes, dynamo=False
    )
    model = onnx.load(path)
    for tensor in model.graph.initializer:
        if len(tensor.dims) == 4:
            name, narrow = tensor.name, onnx.numpy_helper.to_array(tensor).astype(np.float16)
            tensor.CopyFrom(onnx.numpy_helper.from_array(narrow, f"{name}_half"))
            model.graph.node.insert(0, onnx.helper.make_node("Cast", [tensor.name], [name], to=onnx.TensorProto.FLOAT))
    model.doc_string = (
        "playlens expression network. Trained on FER2013 (Carrier and Courville) with FER+ votes (Barsoum et al.)."
    )
    onnx.checker.check_model(model)
    onnx.save(model, path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    for name in ("data", "checkpoint", "model"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--balance", type=float, default=0.3, help="0 favours accuracy, and 1 mean recall")
    arguments = parser.parse_args()
    trained_on, held_out = split(arguments.data)
    network = ExpressionNetwork().eval()
    network.load_state_dict(torch.load(arguments.checkpoint)["states"][0])
    offsets = class_offsets(trained_on.votes)
    print_trade_off(network, offsets, held_out)
    with torch.no_grad():
        network.get_parameter("head.1.bias")[:8] += torch.from_numpy(arguments.balance * offsets)
    save(network, arguments.model)


if __name__ == "__main__":
    main()
