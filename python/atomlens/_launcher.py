"""Loads a plan into a GPU's primary context and queues it, through libcuda.

The driver's functions have no argtypes, which would convert every argument of every launch. So a
Python int is passed as a C int, and anything wider must be a ctypes object.
"""

import ctypes
from ctypes import addressof, byref, c_char_p, c_int, c_uint32, c_uint64, c_void_p
from functools import cache, lru_cache
from itertools import accumulate

from ._errors import Failed, Missing
from ._plan import Plan

_MAX_DYNAMIC_SHARED_SIZE_BYTES = 8
_STREAM_CAPTURE_MODE_RELAXED = 2

_Parameters = c_void_p * 2


class DeviceCall(ctypes.Structure):
    """The twin of Call in kernels/race/job.cuh."""

    _fields_ = [
        ("keys", c_uint64),
        ("values", c_uint64),
        ("table", c_uint64),
        ("scratch", c_uint64 * 5),
        ("count", c_uint32),
        ("targets", c_uint32),
        ("accumulates", c_uint32),
    ]


@cache
def _driver() -> ctypes.CDLL:
    try:
        return ctypes.CDLL("libcuda.so.1")
    except OSError as error:
        raise Missing(f"There is no NVIDIA driver here: {error}") from None


def _failure(action: str, status: int) -> Failed:
    name = c_char_p()
    _driver().cuGetErrorName(status, byref(name))
    return Failed(f"{action} failed: {name.value.decode() if name.value else status}.")


def _call(function: str, *arguments: object) -> None:
    if status := getattr(_driver(), function)(*arguments):
        raise _failure(function, status)


class Launcher:
    """A plan on one GPU. It is never unloaded, since a CUDA graph may hold its kernels."""

    def __init__(self, plan: Plan, ordinal: int, sm_count: int) -> None:
        self._plan = plan
        self._cuda = _driver()
        self._context = c_void_p()
        self._layout = lru_cache(maxsize=64)(self._find_layout)
        device = c_int()
        _call("cuInit", 0)
        _call("cuDeviceGet", byref(device), ordinal)
        _call("cuDevicePrimaryCtxRetain", byref(self._context), device)
        kernels = self._load()
        self._launches = [
            (s, (kernels[s.kernel], s.grid(sm_count), 1, 1, s.block, 1, 1, s.shared_bytes))
            for s in plan.stages
            if not s.only_overwriting
        ]

    def _load(self) -> dict[str, c_void_p]:
        module = c_void_p()
        kernels = {stage.kernel: c_void_p() for stage in self._plan.stages}
        # Loading allocates, which a stream capture forbids unless this thread's mode is relaxed.
        mode = c_int(_STREAM_CAPTURE_MODE_RELAXED)
        _call("cuCtxPushCurrent_v2", self._context)
        self._cuda.cuThreadExchangeStreamCaptureMode(byref(mode))
        try:
            _call("cuModuleLoadData", byref(module), self._plan.cubin)
            for name, kernel in kernels.items():
                _call("cuModuleGetFunction", byref(kernel), module, name.encode())
                if shared := max(s.shared_bytes for s in self._plan.stages if s.kernel == name):
                    _call("cuFuncSetAttribute", kernel, _MAX_DYNAMIC_SHARED_SIZE_BYTES, shared)
        finally:
            self._cuda.cuThreadExchangeStreamCaptureMode(byref(mode))
            self._cuda.cuCtxPopCurrent_v2(byref(c_void_p()))
        return kernels

    def _find_layout(self, count: int, targets: int) -> tuple[int, ...]:
        """Where each region ends."""
        return tuple(accumulate(each.bytes_for(count, targets) for each in self._plan.regions))

    def scratch_bytes(self, count: int, targets: int) -> int:
        return self._layout(count, targets)[-1]

    def add(
        self,
        keys: int,
        values: int,
        table: int,
        scratch: int,
        count: int,
        targets: int,
        stream: int,
    ) -> None:
        """Queues adding the values to what the table holds. Any thread may call this."""
        a, b, c, d, _ = self._layout(count, targets)
        regions = (scratch, scratch + a, scratch + b, scratch + c, scratch + d)
        call = DeviceCall(keys, values, table, regions, count, targets, 1)
        step = c_uint32()
        parameters = _Parameters(addressof(call), addressof(step))  # each launch copies them
        queue = c_void_p(stream)
        cuda = self._cuda
        # This thread may have another GPU's context, or none yet.
        if status := cuda.cuCtxPushCurrent_v2(self._context):
            raise _failure("cuCtxPushCurrent", status)
        try:
            for stage, launch in self._launches:
                step.value = stage.step
                if status := cuda.cuLaunchKernel(*launch, queue, parameters, None):
                    raise _failure(f"Launching {stage.kernel} of {self._plan.strategy}", status)
        finally:
            cuda.cuCtxPopCurrent_v2(byref(c_void_p()))
