"""The operator atomlens::index_add_, for autograd and torch.compile, and its callable."""

from typing import Any

import torch
from torch import Tensor
from torch.autograd import forward_ad

from ._errors import BadInput
from ._kernels import Kernels, require_apart, require_one_device

# A compiled graph names its kernels, and may outlive the callable.
_named: dict[str, Kernels] = {}

_library = torch.library.Library("atomlens", "DEF")
_library.define(
    "index_add_(Tensor(a!) table, Tensor index, Tensor rows, str kernels) -> ()",
    tags=(torch.Tag.pt2_compliant_tag,),
)
_operator = torch.ops.atomlens.index_add_.default


def _run(out: Tensor, index: Tensor, rows: Tensor, kernels: str) -> None:
    if kernels not in _named:
        raise BadInput(f"This process has no kernels {kernels}; call their study's index_add().")
    _named[kernels].index_add_(out, index, rows)


def _pretend(out: Tensor, index: Tensor, rows: Tensor, kernels: str) -> None:
    # Sizes may be symbols here, so they are checked when the graph runs.
    require_one_device(out, index, rows)


def _run_unrecorded(out: Tensor, index: Tensor, rows: Tensor, kernels: str) -> None:
    with torch._C._AutoDispatchBelowAutograd():
        _operator(out, index, rows, kernels)


class _IndexAdd(torch.autograd.Function):
    """register_autograd takes no operator that works in place."""

    @staticmethod
    def forward(ctx: Any, out: Tensor, index: Tensor, rows: Tensor, kernels: str) -> Tensor:
        _run_unrecorded(out, index, rows, kernels)
        ctx.mark_dirty(out)
        ctx.save_for_backward(index if rows.requires_grad else None)
        return out

    @staticmethod
    def backward(ctx: Any, grad: Tensor) -> tuple[Tensor, None, Tensor | None, None]:
        (index,) = ctx.saved_tensors
        if index is None:
            return grad, None, None, None
        # A key that was skipped reads a last row of zeros.
        targets = grad.shape[0]
        padded = torch.cat([grad, grad.new_zeros((1, *grad.shape[1:]))])
        sources = torch.where(index < 0, targets, index.clamp(max=targets))
        return grad, None, padded.index_select(0, sources), None


def _record(out: Tensor, index: Tensor, rows: Tensor, kernels: str) -> None:
    if torch.is_grad_enabled() and (out.requires_grad or rows.requires_grad):
        base = out if out._base is None else out._base
        if base.is_leaf and base.requires_grad:  # autograd would object only after the update
            raise RuntimeError("out is a leaf that requires grad, or a view of one; clone() it.")
        _IndexAdd.apply(out, index, rows, kernels)
    elif forward_ad._current_level >= 0:  # it refuses tangents, which must not be dropped
        _IndexAdd.apply(out, index, rows, kernels)
    else:
        _run_unrecorded(out, index, rows, kernels)


_library.impl("index_add_", _run, "CompositeExplicitAutograd")
_library.impl("index_add_", _record, "Autograd")
torch.library.register_fake(_operator, _pretend, lib=_library)


class IndexAdd:
    """`index_add_(out, index, rows)` does `out.index_add_(0, index, rows)` by a raced strategy."""

    def __init__(self, study: bytes, strategy: str | None) -> None:
        kernels = Kernels(study, strategy)
        self._source = study, strategy
        self._name = kernels.plan.name()
        _named.setdefault(self._name, kernels)
        self.strategy = kernels.plan.strategy
        self.deterministic = kernels.plan.deterministic
        self.most_targets = kernels.plan.most_targets

    def __call__(self, out: Tensor, index: Tensor, rows: Tensor) -> Tensor:
        if not torch.compiler.is_compiling():
            require_apart(out, index)
            require_apart(out, rows)
        _operator(out, index, rows, self._name)
        return out

    def __reduce__(self) -> tuple[type["IndexAdd"], tuple[bytes, str | None]]:
        return IndexAdd, self._source

    def __repr__(self) -> str:
        return f"<index_add_ by {self._name.rpartition('-')[0]}>"
