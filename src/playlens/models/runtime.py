"""Runs .tflite and ONNX models on the CPU through OpenVINO. Import OpenVINO from here alone."""

import os
import sys
from functools import cache
from pathlib import Path

# Importing OpenVINO sends a usage event. With this module barred it falls back on its own silent stub.
sys.modules["openvino_telemetry"] = None  # type: ignore[assignment]

import openvino as ov  # noqa: E402

__all__ = ["compile_model", "ov", "read_model"]


@cache
def _core() -> ov.Core:
    return ov.Core()


def read_model(path: Path) -> ov.Model:
    return _core().read_model(path)


def compile_model(model: Path | ov.Model, threads: int = 1, exact: bool = False) -> ov.CompiledModel:
    """Uses bf16 where the processor has it, unless `exact` or PLAYLENS_PRECISION=f32."""
    use_bf16 = (
        not exact
        and os.environ.get("PLAYLENS_PRECISION") != "f32"
        and "BF16" in _core().get_property("CPU", "OPTIMIZATION_CAPABILITIES")
    )
    options = {
        "INFERENCE_NUM_THREADS": threads,
        "INFERENCE_PRECISION_HINT": "bf16" if use_bf16 else "f32",
        # Pinned threads of two processes land on one core.
        "ENABLE_CPU_PINNING": False,
    }
    return _core().compile_model(read_model(model) if isinstance(model, Path) else model, "CPU", options)
