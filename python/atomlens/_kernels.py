"""Runs a strategy on PyTorch's tensors, once they are known to suit it."""

import math
import threading
import warnings

import torch
from torch import Tensor

from ._errors import BadInput, Missing
from ._flags import TYPES
from ._launcher import Launcher
from ._plan import Plan, compile_plan

_KEY_TYPES = {torch.int32: "i32", torch.int64: "i64"}
_DTYPES = {ours: getattr(torch, theirs, None) for theirs, ours in TYPES.items()}
_MOST_KEYS = 1 << 31
_DEVICE_TYPE = "cuda"


def _arch_of(device: int) -> str:
    gpu = torch.cuda.get_device_properties(device)
    return f"sm_{gpu.major}{gpu.minor}"


def _require_an_index_add(plan: Plan) -> None:
    if plan.op != "add":
        raise BadInput(f"index_add_ adds, and this race's operation is {plan.op}.")
    if not plan.has_values:
        raise BadInput("This race has no values; race with values=rows or operand='loaded'.")
    if not plan.has_keys:
        raise BadInput("A race with one target reads no keys; race with your table's size.")
    if _DTYPES.get(plan.type) is None:
        raise BadInput(f"PyTorch has no dtype for this race's {plan.type}.")


def require_one_device(out: Tensor, index: Tensor, rows: Tensor) -> None:
    if not out.device == index.device == rows.device:
        raise BadInput(
            f"out, index and rows must be on one device, and are on {out.device}, {index.device} "
            f"and {rows.device}."
        )


def require_apart(out: Tensor, given: Tensor) -> None:
    """Strided parts of one tensor may interleave, so they pass unless they start together."""
    if not torch._C._is_alias_of(out, given) or out.numel() == 0 or given.numel() == 0:
        return
    gap = given.storage_offset() * given.itemsize - out.storage_offset() * out.itemsize
    dense = out.is_contiguous() and given.is_contiguous()
    if gap == 0 or (dense and -given.nbytes < gap < out.nbytes):
        raise BadInput("out shares memory with index or rows; clone() that first.")


def _dense_beside(table: Tensor, given: Tensor) -> Tensor:
    """They can overlap after all, since Inductor drops the clone() that kept them apart."""
    dense = given.contiguous()
    overlap = -dense.nbytes < dense.data_ptr() - table.data_ptr() < table.nbytes
    return dense.clone() if overlap else dense


class Kernels:
    """One strategy of a race, compiled for each kind of GPU and of key as that is met."""

    def __init__(self, study: bytes, strategy: str | None) -> None:
        if not torch.cuda.is_available() or torch.version.hip:
            raise Missing("index_add() needs an NVIDIA GPU, and PyTorch finds none.")
        self.study = study
        self.strategy = strategy
        self.plan = compile_plan(study, strategy, "i64", _arch_of(torch.cuda.current_device()))
        _require_an_index_add(self.plan)
        self._dtype = _DTYPES[self.plan.type]
        self._launchers: dict[tuple[int, torch.dtype], Launcher] = {}
        self._loading = threading.Lock()

    def index_add_(self, out: Tensor, index: Tensor, rows: Tensor) -> None:
        count, targets = self._sizes_of(out, index, rows)
        if not self.plan.deterministic and torch.are_deterministic_algorithms_enabled():
            self._object_to_determinism()
        if count == 0 or targets == 0:
            return
        table = out.contiguous()
        keys, values = _dense_beside(table, index), _dense_beside(table, rows)
        device = out.get_device()
        launcher = self._launchers.get((device, keys.dtype)) or self._load(device, keys.dtype)
        # Once this is freed, only work queued later on this stream can be given it.
        size = launcher.scratch_bytes(count, targets)
        scratch = torch.empty(size, dtype=torch.uint8, device=out.device) if size else None
        launcher.add(
            keys.data_ptr(),
            values.data_ptr(),
            table.data_ptr(),
            0 if scratch is None else scratch.data_ptr(),
            count,
            targets,
            torch._C._cuda_getCurrentRawStream(device),
        )
        if table is not out:
            out.copy_(table)
        torch.autograd.graph.increment_version(out)

    def _sizes_of(self, out: Tensor, index: Tensor, rows: Tensor) -> tuple[int, int]:
        """How many keys, and how many targets."""
        plan = self.plan
        require_one_device(out, index, rows)
        if out.device.type != _DEVICE_TYPE:
            raise BadInput(f"The tensors must be on a CUDA device, and are on {out.device}.")
        if not out.dtype == rows.dtype == self._dtype:
            raise BadInput(
                f"The race was for {self._dtype}; out is {out.dtype} and rows is {rows.dtype}."
            )
        if index.dtype not in _KEY_TYPES:
            raise BadInput(f"index must be torch.int32 or torch.int64, and is {index.dtype}.")
        if index.ndim != 1:
            raise BadInput(f"index must have one dimension, and has shape {list(index.shape)}.")
        count, shape = index.numel(), tuple(out.shape)
        if not shape or math.prod(shape[1:]) != plan.width:
            raise BadInput(f"The race was for rows of {plan.width}; out has shape {list(shape)}.")
        if rows.shape != (count, *shape[1:]):
            raise BadInput(
                f"rows must have shape {[count, *shape[1:]]}, a row of out for each index, "
                f"and has {list(rows.shape)}."
            )
        if shape[0] > plan.most_targets:
            raise BadInput(
                f"out has {shape[0]} rows, and {plan.strategy} was compiled for at most "
                f"{plan.most_targets}; race with targets={shape[0]}."
            )
        if count > _MOST_KEYS:
            raise BadInput(f"index has {count} keys, and one call takes at most 2^31.")
        return count, shape[0]

    def _object_to_determinism(self) -> None:
        message = (
            f"{self.plan.strategy} is not deterministic, but torch.use_deterministic_algorithms "
            "is on. Race with deterministic=True, or ask for index_add(strategy='sort')."
        )
        if not torch.is_deterministic_algorithms_warn_only_enabled():
            raise RuntimeError(message)  # as PyTorch's own operators do
        warnings.warn(message, stacklevel=1)

    def _load(self, device: int, keys: torch.dtype) -> Launcher:
        with self._loading:
            if (device, keys) not in self._launchers:
                plan = compile_plan(self.study, self.strategy, _KEY_TYPES[keys], _arch_of(device))
                sm_count = torch.cuda.get_device_properties(device).multi_processor_count
                self._launchers[device, keys] = Launcher(plan, device, sm_count)
            return self._launchers[device, keys]
