import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from stand_in_driver import CONTEXT, RELAXED, Driver, plan_of

import atomlens
from atomlens import _launcher
from atomlens._launcher import Launcher
from atomlens._plan import compile_plan

KEYS, VALUES, TABLE, SCRATCH, STREAM = (0x7F00_0000_0000 + (k << 32) for k in range(5))


@pytest.fixture
def driver(monkeypatch):
    driver = Driver()
    monkeypatch.setattr(_launcher, "_driver", lambda: driver)
    return driver


def compiled(raced, strategy=None, key_type="i64"):
    try:
        return compile_plan(raced._file.read_bytes(), strategy, key_type, "sm_90")
    except atomlens.Missing as why:
        pytest.skip(str(why))


def test_the_stages_are_launched_as_planned(driver):
    launcher = Launcher(plan_of(), 3, sm_count=132)
    assert launcher.scratch_bytes(33, 70) == 256 + 768 + 0 + 512 + 512
    launcher.add(KEYS, VALUES, TABLE, SCRATCH, 33, 70, STREAM)
    assert [launch[:5] for launch in driver.launches] == [
        ("count", 0, 512, 512, 70_000),
        ("count", 1, 512, 512, 100),
        ("update", 0, 128, 1024, 0),
    ]
    regions = tuple(SCRATCH + offset for offset in (0, 256, 1024, 1024, 1536))
    call = (KEYS, VALUES, TABLE, regions, 33, 70, 1)
    assert {launch[5:] for launch in driver.launches} == {(STREAM, CONTEXT + 3, call)}
    assert driver.shared == {"count": (8, 70_000)}


def test_a_small_gpu_gets_one_whole_team(driver):
    Launcher(plan_of(), 0, sm_count=2).add(KEYS, VALUES, TABLE, SCRATCH, 1 << 31, 1, 0)
    assert (driver.launches[-1].grid, driver.launches[-1].call.count) == (8, 1 << 31)


def test_loading_is_allowed_in_a_capture_and_leaves_the_thread_as_it_was(driver):
    Launcher(plan_of(), 1, 132)
    assert driver.modules == [("i64 f64 6", CONTEXT + 1, RELAXED)]
    assert (driver.thread.contexts, driver.thread.mode) == ([], 0)


def test_a_failed_launch_is_named(driver):
    launcher = Launcher(plan_of(), 0, 132)
    driver.launch_status = 1
    with pytest.raises(atomlens.Failed, match="count of sort failed: CUDA_ERROR_INVALID_VALUE"):
        launcher.add(KEYS, VALUES, TABLE, SCRATCH, 1, 1, STREAM)
    assert driver.thread.contexts == []


def test_threads_keep_their_arguments(driver):
    launcher = Launcher(plan_of(), 0, 132)
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda n: launcher.add(KEYS, VALUES, TABLE, 0, n, 1, n), range(1, 401)))
    found = sorted((each.stream, each.call.count, each.step) for each in driver.launches)
    assert found == [(n, n, step) for n in range(1, 401) for step in (0, 0, 1)]


def test_a_name_follows_the_kernels_and_their_launches():
    plan = plan_of()
    assert plan.name() == plan_of().name()
    assert plan.name() != plan_of("i32").name()
    assert plan.name() != plan_of(stages=plan.stages[1:]).name()


def test_a_modelled_race_compiles(no_gpu, driver):
    raced = atomlens.race(
        pattern="skewed", count=1 << 16, targets=1000, width=8, type="f32", operand="loaded"
    )
    assert compiled(raced).strategy == raced.data["race"]["winner"]["strategy"]
    plan = compiled(raced, "sort", "i32")
    assert (plan.type, plan.op, plan.width, plan.deterministic) == ("f32", "add", 8, True)
    assert plan.most_targets >= 1000
    assert plan.cubin.startswith(b"\x7fELF")
    assert all(b".text." + stage.kernel.encode() + b"\0" in plan.cubin for stage in plan.stages)
    assert Launcher(plan, 0, 132).scratch_bytes(1 << 16, 1000) >= 8 << 16
    with pytest.raises(atomlens.BadInput, match="not a strategy"):
        compiled(raced, "fastest")


def test_pytorch_is_optional(monkeypatch):
    program = "import sys, atomlens; print('torch' in sys.modules)"
    monkeypatch.setenv("PYTHONPATH", atomlens.__path__[0] + "/..")
    assert subprocess.check_output([sys.executable, "-B", "-c", program], text=True) == "False\n"
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(atomlens.Missing, match="needs PyTorch"):
        atomlens.predict().index_add()
