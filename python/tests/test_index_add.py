"""The operator on the host's tensors, with a stand-in for the driver."""

import copy
import pickle
from types import SimpleNamespace

import pytest
from stand_in_driver import Driver, plan_of

import atomlens
from atomlens import _launcher

torch = pytest.importorskip("torch")

from atomlens import _kernels, _operator  # noqa: E402

STREAM = 0x7E00_0000_0000
INDEX = torch.tensor([4, 0, 4, 2, 4, 0, 1])
STRAYS = torch.tensor([4, -1, 5, 2, 1 << 40, 0, -(1 << 40)])

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning:torch")


@pytest.fixture
def driver(monkeypatch):
    driver = Driver(computes=True)
    gpu = SimpleNamespace(major=9, minor=0, multi_processor_count=132)
    cuda = SimpleNamespace(
        is_available=lambda: True, current_device=lambda: 0, get_device_properties=lambda _: gpu
    )
    monkeypatch.setattr(_kernels, "torch", SimpleNamespace(**{**vars(torch), "cuda": cuda}))
    monkeypatch.setattr(torch._C, "_cuda_getCurrentRawStream", lambda _: STREAM, raising=False)
    monkeypatch.setattr(_kernels, "_DEVICE_TYPE", "cpu")
    monkeypatch.setattr(
        _kernels, "compile_plan", lambda study, _, keys, arch: plan_of(keys, **pickle.loads(study))
    )
    monkeypatch.setattr(_launcher, "_driver", lambda: driver)
    monkeypatch.setattr(_operator, "_named", {})
    return driver


def callable_for(**changes):
    study = atomlens.Study("Race")
    study._file.write_bytes(pickle.dumps(changes))
    return study.index_add()


@pytest.fixture
def index_add_(driver):
    return callable_for()


@pytest.fixture(scope="module")
def inductor_cache(tmp_path_factory):
    return tmp_path_factory.mktemp("inductor")


@pytest.fixture
def compiled(inductor_cache, monkeypatch):
    monkeypatch.setenv("TORCHINDUCTOR_CACHE_DIR", str(inductor_cache))
    torch.compiler.reset()
    return lambda function, **options: torch.compile(function, fullgraph=True, **options)


def reference(out, index, rows):
    inside = (index >= 0) & (index < len(out))
    return out.index_add_(0, index[inside], rows[inside])


def random(*shape, grad=False):
    return torch.randn(shape, dtype=torch.float64, requires_grad=grad)


def require_the_same(inputs, *losses):
    torch.testing.assert_close(*losses)
    torch.testing.assert_close(*(torch.autograd.grad(each, inputs) for each in losses))


@pytest.mark.parametrize("index", [INDEX, INDEX.int(), STRAYS, INDEX.repeat(2)[::2]])
@pytest.mark.parametrize("row", [(6,), (2, 3)])
def test_it_adds_in_place(index_add_, index, row):
    out, rows = random(5, *row), random(7, *row)
    expected = reference(out.clone(), index, rows)
    assert index_add_(out, index, rows) is out
    torch.testing.assert_close(out, expected)


def test_rows_of_one_need_no_dimension(driver):
    out = callable_for(width=1, type="i64")(torch.ones(5, dtype=torch.int64), INDEX, INDEX)
    assert out.tolist() == [1, 2, 3, 1, 13]


def test_nothing_is_copied_or_loaded_twice(index_add_, driver):
    out, rows = random(5, 6), random(7, 6)
    for each in (index_add_, callable_for(), copy.deepcopy(index_add_)):
        each(out, INDEX, rows)
    found = {(launch.stream, *launch.call[:3]) for launch in driver.launches}
    assert found == {(STREAM, INDEX.data_ptr(), rows.data_ptr(), out.data_ptr())}
    assert (len(driver.launches), len(driver.modules)) == (9, 1)


@pytest.mark.parametrize(
    "rows", [random(6, 7).T, random(1, 6).expand(7, 6), random(7, 12)[:, ::2], random(9, 6)[2:]]
)
@pytest.mark.parametrize("part", [lambda a: a[:5, 3:9], lambda a: a.T[:5], lambda a: a.view(-1, 6)])
def test_strides_are_followed(index_add_, part, rows):
    whole = random(6, 10)
    expected = whole.clone()
    reference(part(expected), INDEX, rows)
    index_add_(part(whole), INDEX, rows)
    torch.testing.assert_close(whole, expected)


@pytest.mark.parametrize(("targets", "count"), [(5, 0), (0, 7), (0, 0)])
def test_empty_tensors(index_add_, driver, targets, count):
    start, rows = random(targets, 6), random(count, 6, grad=True)
    out = index_add_(start.clone(), INDEX[:count], rows)
    out.sum().backward()
    assert torch.equal(out, start)
    assert torch.equal(rows.grad, torch.zeros_like(rows))
    assert driver.launches == []


@pytest.mark.parametrize(
    ("out", "index", "rows", "message"),
    [
        (random(5, 6).float(), INDEX, random(7, 6).float(), "was for torch.float64"),
        (random(5, 6), INDEX, random(7, 6).float(), "rows is torch.float32"),
        (random(5, 6), INDEX.short(), random(7, 6), "int32 or torch.int64"),
        (random(5, 6), INDEX[None], random(7, 6), "one dimension"),
        (random(5, 6), INDEX.to("meta"), random(7, 6), "one device"),
        (random(5, 4), INDEX, random(7, 4), "rows of 6"),
        (random(), INDEX, random(7, 6), "rows of 6"),
        (random(5, 6), INDEX, random(8, 6), r"shape \[7, 6\]"),
        (random(5, 2, 3), INDEX, random(7, 3, 2), r"shape \[7, 2, 3\]"),
        (random(101, 6), INDEX, random(7, 6), "at most 100; race with targets=101"),
        (random(5, 6), INDEX[:1].expand(2**31 + 1), random(6).expand(2**31 + 1, 6), r"2\^31"),
    ],
)
def test_unsuitable_tensors_are_refused(index_add_, driver, out, index, rows, message):
    with pytest.raises(atomlens.BadInput, match=message):
        index_add_(out, index, rows)
    assert driver.launches == []


def test_the_host_is_refused(index_add_, monkeypatch):
    monkeypatch.setattr(_kernels, "_DEVICE_TYPE", "cuda")
    with pytest.raises(atomlens.BadInput, match="CUDA device, and are on cpu"):
        index_add_(random(5, 6), INDEX, random(7, 6))


def test_out_shares_no_memory(index_add_):
    whole = random(12, 6)
    for out, index, rows in [
        (whole[:6], INDEX, whole[5:]),
        (whole[6:], INDEX, whole[:7]),
        (whole[:5], INDEX, whole[0].expand(7, 6)),
        (whole, whole.view(torch.int64).flatten()[:7], random(7, 6)),
    ]:
        with pytest.raises(atomlens.BadInput, match="shares memory"):
            index_add_(out, index, rows)
    with pytest.raises(RuntimeError, match="single memory location"):
        index_add_(random(1, 6).expand(5, 6), INDEX, random(7, 6))
    expected = reference(whole[:5].clone(), INDEX, whole[5:])
    torch.testing.assert_close(index_add_(whole[:5], INDEX, whole[5:]), expected)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"op": "max"}, "operation is max"),
        ({"has_values": False}, "no values"),
        ({"has_keys": False}, "reads no keys"),
        ({"type": "f16x2"}, "no dtype"),
    ],
)
def test_other_races_are_refused(driver, changes, message):
    with pytest.raises(atomlens.BadInput, match=message):
        callable_for(**changes)


def test_it_needs_a_gpu(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    with pytest.raises(atomlens.Missing, match="NVIDIA GPU"):
        callable_for()


def test_determinism_is_honoured(index_add_, driver):
    hot_keys = callable_for(strategy="hot-keys", deterministic=False)
    arguments = random(5, 6), INDEX, random(7, 6)
    try:
        torch.use_deterministic_algorithms(True)
        index_add_(*arguments)
        with pytest.raises(RuntimeError, match="hot-keys is not deterministic"):
            hot_keys(*arguments)
        torch.use_deterministic_algorithms(True, warn_only=True)
        with pytest.warns(UserWarning, match="hot-keys is not deterministic"):
            hot_keys(*arguments)
    finally:
        torch.use_deterministic_algorithms(False)
    assert len(driver.launches) == 6


@pytest.mark.parametrize("index", [INDEX.int(), STRAYS])
@pytest.mark.parametrize("needs", [(True, True), (True, False), (False, True)])
@pytest.mark.parametrize("part", [lambda a: a, lambda a: a[1:], lambda a: a.T[:5]])
def test_gradients(index_add_, index, needs, part):
    def squares(start, rows):
        whole = start.clone()
        index_add_(part(whole), index, rows)
        return whole * whole

    inputs = random(6, 6, grad=needs[0]), random(7, 6, grad=needs[1])
    assert torch.autograd.gradcheck(squares, inputs, fast_mode=True)
    assert torch.autograd.gradgradcheck(squares, inputs, fast_mode=True)


def test_gradients_between_parts_of_one_tensor(index_add_):
    def loss_of(add, start):
        whole = start * 2
        add(whole[:5], INDEX, whole[5:])
        return whole.square().sum()

    start = random(12, 6, grad=True)
    require_the_same(start, loss_of(index_add_, start), loss_of(reference, start))


def test_a_skipped_row_has_no_gradient_even_beside_infinities(index_add_):
    rows = random(7, 6, grad=True)
    (index_add_(random(5, 6), STRAYS, rows) * torch.inf).sum().backward()
    assert rows.grad[:, 0].tolist() == [torch.inf, 0, 0, torch.inf, 0, torch.inf, 0]


def test_a_leaf_is_updated_only_without_grad(index_add_, driver):
    leaf, rows = random(5, 6, grad=True), random(7, 6)
    for out in (leaf, leaf[1:]):
        with pytest.raises(RuntimeError, match="leaf"):
            index_add_(out, INDEX, rows)
    assert driver.launches == []
    with torch.no_grad():
        assert index_add_(leaf, INDEX, rows).grad_fn is None
    with torch.inference_mode():
        assert index_add_(torch.zeros_like(leaf), INDEX, rows).any()


def test_autograd_notices_that_a_saved_tensor_changed(index_add_):
    out = random(5, 6)
    product = out * random(5, 6, grad=True)
    index_add_(out, INDEX, random(7, 6))
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        product.sum().backward()


def test_tangents_are_refused_and_not_dropped(index_add_):
    forward_ad = torch.autograd.forward_ad
    with forward_ad.dual_level(), pytest.raises(NotImplementedError, match="jvp"):
        index_add_(random(5, 6), INDEX, forward_ad.make_dual(random(7, 6), random(7, 6)))


@pytest.mark.parametrize("grad", [False, True])
def test_opcheck(index_add_, grad):
    arguments = random(5, 6), STRAYS, random(7, 6, grad=grad), index_add_._name
    verdicts = torch.library.opcheck(torch.ops.atomlens.index_add_.default, arguments)
    assert set(verdicts.values()) == {"SUCCESS"}


def test_a_compiled_step_copies_nothing_and_takes_any_size(index_add_, driver, compiled):
    def step(add, start, index, rows):
        out = add(start * 2, index, rows)
        return out, out.square().sum()

    fast = compiled(step, dynamic=True)
    for targets, index in [(5, STRAYS), (3, INDEX[:4])]:
        inputs = random(targets, 6, grad=True), random(len(index), 6, grad=True)
        out, loss = fast(index_add_, inputs[0], index, inputs[1])
        assert driver.launches[-1].call[:3] == tuple(t.data_ptr() for t in (index, inputs[1], out))
        _, expected = step(reference, inputs[0], index, inputs[1])
        require_the_same(inputs, loss, expected)


def test_a_compiled_call_updates_its_argument_and_checks_it(index_add_, driver, compiled):
    fast = compiled(lambda *tensors: index_add_(*tensors))
    out, rows = random(5, 6), random(7, 6)
    expected = reference(out.clone(), INDEX, rows)
    assert fast(out, INDEX, rows) is out
    assert driver.launches[-1].call.table == out.data_ptr()
    torch.testing.assert_close(out, expected)
    with pytest.raises(atomlens.BadInput, match="rows is torch.float32"):
        fast(out, INDEX, rows.float())


@pytest.mark.parametrize("grad", [False, True])
def test_a_compiled_graph_may_add_a_tensor_to_its_clone(index_add_, compiled, grad):
    def to_parents(add, start):
        nodes = start * 2
        return add(nodes.clone(), INDEX, nodes)

    start = random(7, 6, grad=grad)
    expected = to_parents(reference, start)
    torch.testing.assert_close(compiled(to_parents)(index_add_, start), expected)


def test_a_compiled_graph_may_update_a_view(index_add_, compiled):
    def loss_of(add, start, rows):
        whole = start * 2
        add(whole[1:, 2:], INDEX, rows)
        return whole.square().sum()

    inputs = random(6, 8, grad=True), random(7, 6, grad=True)
    require_the_same(inputs, compiled(loss_of)(index_add_, *inputs), loss_of(reference, *inputs))


def test_a_compiled_graph_keeps_equal_tables_apart(index_add_, compiled):
    def loss_of(add, rows):
        first = add(rows.new_zeros(5, 6), INDEX, rows)
        second = add(rows.new_zeros(5, 6), INDEX, rows.sin())
        return (first * add(second, INDEX[:3], first[2:])).sum()

    rows = random(7, 6, grad=True)
    require_the_same(rows, compiled(loss_of)(index_add_, rows), loss_of(reference, rows))


def test_a_compiled_graph_tells_callables_apart(index_add_, driver, compiled):
    fast = compiled(lambda add, *tensors: add(*tensors))
    for add in (index_add_, callable_for(stages=plan_of().stages[-1:])):
        fast(add, random(5, 6), INDEX, random(7, 6))
    assert [launch.kernel for launch in driver.launches] == ["count", "count", "update", "update"]
