"""The expression network and the optimiser that trains it."""

from collections.abc import Iterable

import torch
from torch import Tensor, nn

UNREADABLE, HAND, N_OUTPUTS = 8, 9, 10  # these two logits follow those of the eight expressions


def _convolution(inputs: int, outputs: int, pool: bool = False) -> nn.Sequential:
    # Pooling first leaves a quarter of the work for normalisation and activation.
    pooling = nn.MaxPool2d(2, ceil_mode=True) if pool else nn.Identity()
    return nn.Sequential(nn.Conv2d(inputs, outputs, 3, 1, 1, bias=False), pooling, nn.BatchNorm2d(outputs), nn.SiLU())


class _Stage(nn.Module):
    """Halves the picture, doubles the channels, and refines them with a residual pair."""

    def __init__(self, inputs: int) -> None:
        super().__init__()
        width = 2 * inputs
        self.widen = _convolution(inputs, width, pool=True)
        self.refine = nn.Sequential(_convolution(width, width), _convolution(width, width))

    def forward(self, features: Tensor) -> Tensor:
        features = self.widen(features)
        return features + self.refine(features)


class ExpressionNetwork(nn.Module):
    """Ten convolutions, from grey faces (n, 1, side, side) of any brightness to logits."""

    def __init__(self) -> None:
        super().__init__()
        self.stem = nn.Sequential(nn.Conv2d(1, 32, 4, 2, 1, bias=False), nn.BatchNorm2d(32), nn.SiLU())
        self.stages = nn.Sequential(_Stage(32), _Stage(64), _Stage(128))
        self.head = nn.Sequential(nn.Dropout(0.15), nn.Linear(256, N_OUTPUTS))

    def forward(self, faces: Tensor) -> Tensor:
        centred = faces - faces.mean((2, 3), keepdim=True)
        spread = (centred * centred).mean((2, 3), keepdim=True).sqrt()
        return self.head(self.stages(self.stem(centred / (spread + 4))).mean((2, 3)))


class FilterMuon(torch.optim.Optimizer):
    """Muon (Jordan et al., 2024) for convolution filters, which torch's own does not take.

    Filters are held at a fixed norm, so the learning rate is the relative size of a step.
    """

    def __init__(self, filters: Iterable[Tensor], lr: float) -> None:
        super().__init__(filters, {"lr": lr})

    @torch.no_grad()
    def step(self) -> None:  # type: ignore[override]
        for group in self.param_groups:
            for weight in group["params"]:
                velocity = self.state[weight].setdefault("velocity", torch.zeros_like(weight))
                velocity.mul_(0.9).add_(weight.grad)
                direction = _orthogonalised(weight.grad.add(velocity, alpha=0.9).flatten(1))
                weight.mul_(len(weight) ** 0.5 / weight.norm())
                weight.sub_(direction.view(weight.shape), alpha=group["lr"])


def _orthogonalised(matrix: Tensor) -> Tensor:
    """Newton-Schulz steps that bring every singular value near one."""
    matrix = (matrix / (matrix.norm() + 1e-9)).bfloat16()
    for _ in range(4):
        gram = matrix @ matrix.T
        matrix = 3.4445 * matrix + (2.0315 * gram @ gram - 4.775 * gram) @ matrix
    return matrix.float()
