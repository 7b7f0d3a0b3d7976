"""What `atomlens-cli compile` prints: a strategy's kernels, and how to launch them.

The formulas are those of engine/jobs/race/plan.cpp.
"""

import base64
import hashlib
import json
from dataclasses import dataclass, field, fields
from functools import cache
from tempfile import NamedTemporaryFile
from typing import Any

from ._flags import flags_of
from ._process import output_of

_ALIGNMENT = 256


@dataclass(frozen=True)
class Stage:
    """One launch of kernel(call, step)."""

    kernel: str
    step: int
    block: int
    blocks_per_sm: int
    team: int
    most_blocks: int
    shared_bytes: int
    only_overwriting: bool

    def grid(self, sm_count: int) -> int:
        teams = max(sm_count * self.blocks_per_sm // self.team, 1)
        return min(teams * self.team, self.most_blocks)


@dataclass(frozen=True)
class Region:
    """A part of scratch memory. Each follows the one before it."""

    fixed_bytes: int
    bytes_per_target: int
    keys_in_group: int
    bytes_per_group: int

    def bytes_for(self, count: int, targets: int) -> int:
        groups = -(-count // self.keys_in_group)
        size = self.fixed_bytes + targets * self.bytes_per_target + groups * self.bytes_per_group
        return -(-size // _ALIGNMENT) * _ALIGNMENT


@dataclass(frozen=True)
class Plan:
    strategy: str
    type: str
    op: str
    width: int
    has_keys: bool
    has_values: bool
    deterministic: bool
    most_targets: int
    cubin: bytes = field(repr=False)
    stages: tuple[Stage, ...]
    regions: tuple[Region, ...]

    def name(self) -> str:
        """The same for the same kernels, in any process."""
        digest = hashlib.sha256(repr(self).encode() + self.cubin).hexdigest()
        return f"{self.strategy}-{self.type}x{self.width}-{digest[:24]}"


def _members(kind: Any, printed: dict[str, Any]) -> dict[str, Any]:
    return {each.name: printed[each.name] for each in fields(kind)}


@cache
def compile_plan(study: bytes, strategy: str | None, key_type: str, arch: str) -> Plan:
    """Of the winner in that study file, or of the named strategy."""
    flags = flags_of({"strategy": strategy, "key_type": key_type, "arch": arch})
    with NamedTemporaryFile(prefix="race-", suffix=".atomlens") as file:
        file.write(study)
        file.flush()
        plan = _members(Plan, json.loads(output_of(["compile", file.name, *flags])))
    plan["cubin"] = base64.b64decode(plan["cubin"])
    plan["stages"] = tuple(Stage(**_members(Stage, each)) for each in plan["stages"])
    plan["regions"] = tuple(Region(**_members(Region, each)) for each in plan["regions"])
    return Plan(**plan)
