"""A libcuda that records what it is asked. It is called through C, as the real one is."""

import ctypes
import struct
import threading
from collections import namedtuple
from ctypes import POINTER, c_char_p, c_int, c_uint, c_void_p

import numpy as np

from atomlens._plan import Plan, Region, Stage

CONTEXT = 0x7C00_0000_0000  # handles need all of their 64 bits
KERNEL = 0x7D00_0000_0000
RELAXED = 2

Call = namedtuple("Call", "keys values table scratch count targets accumulates")
Launch = namedtuple("Launch", "kernel step grid block shared stream context call")


def plan_of(key_type="i64", **changes):
    """The "cubin" tells the stand-in what its `update` adds."""
    plan = {
        "strategy": "sort",
        "type": "f64",
        "op": "add",
        "width": 6,
        "has_keys": True,
        "has_values": True,
        "deterministic": True,
        "most_targets": 100,
        "stages": (
            Stage("clear", 0, 256, 8, 1, 64, 0, True),
            Stage("count", 0, 512, 8, 1, 512, 70_000, False),
            Stage("count", 1, 512, 8, 1, 512, 100, False),
            Stage("update", 0, 1024, 1, 8, 1 << 20, 0, False),
        ),
        "regions": (
            Region(4, 0, 1, 0),
            Region(0, 8, 1, 0),
            Region(0, 0, 1, 0),
            Region(0, 0, 1, 8),
            Region(0, 0, 32, 256),
        ),
    } | changes
    return Plan(cubin=f"{key_type} {plan['type']} {plan['width']}".encode(), **plan)


def _array(address, name, count):
    dtype = np.dtype(f"{name[0]}{int(name[1:]) // 8}")
    return np.frombuffer((ctypes.c_char * (count * dtype.itemsize)).from_address(address), dtype)


class _Thread(threading.local):
    def __init__(self):
        self.contexts = []
        self.mode = 0


class Driver:
    def __init__(self, computes=False):
        self.computes = computes  # then the addresses are the host's
        self.thread = _Thread()
        self.launch_status = 0
        self.modules, self.kernels, self.launches, self.shared = [], [], [], {}
        self._callbacks = []
        out = POINTER(c_void_p)
        for name, function, *types in [
            ("cuInit", lambda flags: None, c_uint),
            ("cuGetErrorName", self._name, c_int, POINTER(c_char_p)),
            ("cuDeviceGet", self._device, POINTER(c_int), c_int),
            ("cuDevicePrimaryCtxRetain", self._retain, out, c_int),
            ("cuCtxPushCurrent_v2", lambda each: self.thread.contexts.append(each), c_void_p),
            ("cuCtxPopCurrent_v2", self._pop, out),
            ("cuThreadExchangeStreamCaptureMode", self._exchange, POINTER(c_int)),
            ("cuModuleLoadData", self._load, out, c_char_p),
            ("cuModuleGetFunction", self._kernel, out, c_void_p, c_char_p),
            ("cuFuncSetAttribute", self._set, c_void_p, c_int, c_int),
            ("cuLaunchKernel", self._launch, c_void_p, *[c_uint] * 7, c_void_p, out, c_void_p),
        ]:
            callback = ctypes.CFUNCTYPE(c_int, *types)(lambda *a, f=function: f(*a) or 0)
            self._callbacks.append(callback)
            setattr(self, name, ctypes.cast(callback, ctypes.CFUNCTYPE(c_int)))  # no argtypes

    def _name(self, status, name):
        name[0] = b"CUDA_ERROR_INVALID_VALUE"

    def _device(self, device, ordinal):
        device[0] = ordinal

    def _retain(self, context, device):
        context[0] = CONTEXT + device

    def _pop(self, context):
        context[0] = self.thread.contexts.pop()

    def _exchange(self, mode):
        mode[0], self.thread.mode = self.thread.mode, mode[0]

    def _load(self, module, image):
        self.modules.append((image.decode(), self.thread.contexts[-1], self.thread.mode))
        module[0] = len(self.modules)

    def _kernel(self, kernel, module, name):
        kernel[0] = KERNEL + len(self.kernels)
        self.kernels.append((name.decode(), self.modules[module - 1][0]))

    def _set(self, kernel, attribute, value):
        self.shared[self.kernels[kernel - KERNEL][0]] = (attribute, value)

    def _launch(self, kernel, gx, gy, gz, bx, by, bz, shared, stream, parameters, extra):
        if self.launch_status or extra or (gy, gz, by, bz) != (1, 1, 1, 1):
            return 1
        name, image = self.kernels[kernel - KERNEL]
        words = struct.unpack("8Q3I4x", ctypes.string_at(parameters[0], 80))
        call = Call(*words[:3], words[3:8], *words[8:])
        step = c_uint.from_address(parameters[1]).value
        context = self.thread.contexts[-1]
        self.launches.append(Launch(name, step, gx, bx, shared, stream, context, call))
        if self.computes and name == "update":
            self._add(call, *image.split())

    def _add(self, call, key_type, value_type, width):
        keys = _array(call.keys, key_type, call.count)
        values = _array(call.values, value_type, call.count * int(width)).reshape(call.count, -1)
        table = _array(call.table, value_type, call.targets * int(width)).reshape(call.targets, -1)
        for key, row in zip(keys, values, strict=True):  # one by one, so that an overlap shows
            if 0 <= key < call.targets:
                table[key] += row
