"""The callable on a GPU. Run with -s for the figures."""

import statistics
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

import atomlens

torch = pytest.importorskip("torch")

pytestmark = [
    pytest.mark.skipif(not torch.cuda.is_available(), reason="PyTorch finds no GPU."),
    pytest.mark.filterwarnings("ignore::DeprecationWarning:torch"),
]

COUNT, TARGETS, WIDTH = 1 << 20, 1 << 15, 64
STRATEGIES = ["sort", "hot-keys", "packed"]
NODES, EDGES = 2000, 30_000


def skewed(count, targets, seed=0):
    """Log-uniform."""
    uniform = torch.rand(count, dtype=torch.float64, generator=torch.Generator().manual_seed(seed))
    return ((targets**uniform).long() - 1).cuda()


def whole_numbers(*shape):
    """Their sums are exact in any order."""
    return torch.randint(-4, 5, shape, device="cuda").float()


def small_job():
    """With what PyTorch makes of it."""
    out, rows = whole_numbers(NODES, WIDTH), whole_numbers(EDGES, WIDTH)
    index = skewed(EDGES, NODES)
    return out, index, rows, out.index_add(0, index, rows)


def race(**flags):
    try:
        return atomlens.race(accumulate=True, tune_time=0.05, **flags)
    except atomlens.Failed as error:
        if error.study is None:
            raise
        print(f"\nA strategy failed, and the others go on:\n{error.study}")
        return error.study


@pytest.fixture(autouse=True)
def seed():
    torch.manual_seed(0)


@pytest.fixture(scope="module")
def raced():
    job = {"targets": TARGETS, "width": WIDTH, "type": "f32", "operand": "loaded"}
    return race(keys=skewed(COUNT, TARGETS), only=STRATEGIES, **job)


@pytest.fixture(scope="module")
def raced_on_rows():
    rows = torch.randn(COUNT // 16, WIDTH, device="cuda", dtype=torch.bfloat16)
    index = skewed(len(rows), TARGETS)
    return race(keys=index, values=rows, targets=TARGETS, deterministic=True, only=["sort"])


@pytest.fixture(scope="module")
def index_add_(raced):
    return raced.index_add()


def test_the_first_call_may_be_in_a_capture(raced):
    """It comes first, so that nothing is loaded yet, nor compiled for these keys."""
    add = raced.index_add("sort")
    out, index, rows, expected = small_job()
    start, index = out.clone(), index.int()
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        add(out, index, rows)
    assert torch.equal(out, start)
    graph.replay()
    assert torch.equal(out, expected)
    rows.neg_()
    graph.replay()
    assert torch.equal(out, start)


def median_us(call, before=lambda: None, calls=1):
    """Of a call, by events."""
    times = []
    for _ in range(25):
        start, end = (torch.cuda.Event(enable_timing=True) for _ in range(2))
        torch.cuda.synchronize()
        before()
        start.record()
        for _ in range(calls):
            call()
        end.record()
        end.synchronize()
        times.append(1000 * start.elapsed_time(end) / calls)
    return statistics.median(times[5:])


def host_us(call):
    torch.cuda.synchronize()
    start = time.perf_counter()
    for _ in range(30):
        call()
    return (time.perf_counter() - start) / 30 * 1e6


@pytest.mark.parametrize("strategy", [None, "sort"])
def test_the_call_keeps_the_gain(raced, strategy):
    add = raced.index_add(strategy)
    entry = next(e for e in raced.data["race"]["entries"] if e["strategy"] == add.strategy)
    assert entry["time"]["source"] == "measured"
    in_race = entry["time"]["median_us"]
    out, rows = torch.zeros(TARGETS, WIDTH, device="cuda"), torch.rand(COUNT, WIDTH, device="cuda")
    index = skewed(COUNT, TARGETS)
    junk = torch.empty(1 << 27, dtype=torch.uint8, device="cuda")

    def as_in_the_race():
        """The call is queued while the GPU is busy, and finds nothing in L2."""
        torch.cuda._sleep(2_000_000)  # cycles
        junk.zero_()

    def call():
        add(out, index, rows)

    queued, looped = median_us(call, as_in_the_race), median_us(call, calls=20)
    theirs = median_us(lambda: out.index_add_(0, index, rows), as_in_the_race)
    print(
        f"\n{add.strategy} on {torch.cuda.get_device_name()}, in us: race {in_race:.1f}, "
        f"call {queued:.1f}, in a loop {looped:.1f}, from an idle GPU {median_us(call):.1f}, "
        f"host {host_us(call):.1f}; PyTorch {theirs:.1f}, or {theirs / queued:.2f} times the call"
    )
    assert max(queued, looped) <= 1.1 * in_race + 20
    assert strategy or queued < theirs


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_strays_are_skipped_at_any_alignment(raced, strategy):
    add = raced.index_add(strategy)
    for count, targets, offset in [(EDGES, NODES, 0), (1001, 77, 1), (1, 1, 3)]:
        index = skewed(count + offset, targets + 9)[offset:].sub_(3)
        index[7::50] += 1 << 32
        rows = whole_numbers(count * WIDTH + offset)[offset:].view(count, WIDTH)
        guarded = whole_numbers((targets + 20) * WIDTH + offset)[offset:].view(-1, WIDTH)
        expected = guarded.clone()
        inside = (index >= 0) & (index < targets)
        expected[10:-10].index_add_(0, index[inside], rows[inside])
        add(guarded[10:-10], index, rows)
        assert torch.equal(guarded, expected), (count, targets)


def test_other_layouts(index_add_):
    out, index, rows, expected = small_job()
    split = index_add_(out.clone().view(-1, 4, 16), index, rows.view(-1, 4, 16))
    assert torch.equal(split.flatten(1), expected)
    strided = out.T.contiguous().T, index.repeat_interleave(2)[::2], rows.T.contiguous().T
    assert torch.equal(index_add_(*strided), expected)
    assert torch.equal(index_add_(out.clone(), index[:0], rows[:0]), out)


@pytest.mark.parametrize("strategy", [None, "sort"])
def test_it_queues_on_the_current_stream_and_does_not_wait(raced, strategy):
    add = raced.index_add(strategy)
    out, index, rows, expected = small_job()
    late = torch.zeros_like(rows)
    side = torch.cuda.Stream()
    torch.cuda.synchronize()
    with torch.cuda.stream(side):
        add(out, index, late)  # loads the kernels, and leaves this stream its scratch memory
        torch.cuda._sleep(400_000_000)  # cycles
        late.copy_(rows)
        try:
            torch.cuda.set_sync_debug_mode("error")
            add(out, index, late)
        finally:
            torch.cuda.set_sync_debug_mode("default")
        waited = side.query()
    side.synchronize()
    assert not waited
    assert torch.equal(out, expected)


def test_threads_call_at_once(raced):
    add = raced.index_add("sort")
    start, index, rows, once = small_job()
    outs = [start.clone() for _ in range(4)]
    torch.cuda.synchronize()

    def work(out):
        with torch.cuda.stream(torch.cuda.Stream()):
            for _ in range(20):
                add(out, index, rows)

    with ThreadPoolExecutor(len(outs)) as pool:
        list(pool.map(work, outs))
    torch.cuda.synchronize()
    assert all(torch.equal(out, start + 20 * (once - start)) for out in outs)


def test_it_runs_on_the_tensors_gpu(index_add_):
    if torch.cuda.device_count() < 2:
        pytest.skip("There is one GPU.")
    *arguments, expected = (each.to("cuda:1") for each in small_job())
    assert torch.equal(index_add_(*arguments), expected)
    assert torch.cuda.current_device() == 0


@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16], ids=["f32", "bf16"])
def test_the_same_bits_100_times(request, dtype):
    if dtype == torch.float32:
        add = request.getfixturevalue("raced").index_add("sort")
    else:
        add = request.getfixturevalue("raced_on_rows").index_add()
    index = skewed(COUNT, TARGETS, seed=1)
    start, rows = (torch.randn(n, WIDTH, device="cuda", dtype=dtype) for n in (TARGETS, COUNT))

    def repeats(call):
        first = call().view(torch.uint8)
        return 1 + sum(torch.equal(call().view(torch.uint8), first) for _ in range(99))

    ours = repeats(lambda: add(start.clone(), index, rows))
    exact = start.double().index_add_(0, index, rows.double())
    scale = start.double().abs().index_add_(0, index, rows.double().abs()).clamp(min=1e-30)
    error = ((add(start.clone(), index, rows) - exact).abs() / scale).max().item()
    print(f"\n{add}: the same bits {ours} times of 100, error {error:.2g}")
    assert (add.deterministic, ours) == (True, 100)
    assert error <= max(torch.finfo(dtype).eps, 1e-5)


def test_errors(raced, index_add_):
    out, index, rows, _ = small_job()
    start = out.clone()
    for arguments, message in [
        ((out.double(), index, rows.double()), "was for torch.float32"),
        ((out, index, rows.half()), "rows is torch.float16"),
        ((out, index.float(), rows), "int32 or torch.int64"),
        ((out, index.cpu(), rows), "one device"),
        ((out.cpu(), index.cpu(), rows.cpu()), "CUDA device"),
        ((out[:, :32], index, rows[:, :32]), "rows of 64"),
        ((out, index, rows[1:]), "rows must have shape"),
        ((out[:1].expand(index_add_.most_targets + 1, -1), index, rows), "at most"),
        ((out, index[:100], out[50:150]), "shares memory"),
    ]:
        with pytest.raises(atomlens.BadInput, match=message):
            index_add_(*arguments)
    hot_keys = raced.index_add("hot-keys")
    try:
        torch.use_deterministic_algorithms(True)
        with pytest.raises(RuntimeError, match="not deterministic"):
            hot_keys(out, index, rows)
    finally:
        torch.use_deterministic_algorithms(False)
    assert torch.equal(out, start)


def test_opcheck(index_add_):
    out, index, rows, _ = small_job()
    arguments = out, index, rows.requires_grad_(), index_add_._name
    verdicts = torch.library.opcheck(torch.ops.atomlens.index_add_.default, arguments)
    assert set(verdicts.values()) == {"SUCCESS"}


def pytorchs(out, index, rows):
    return out.index_add_(0, index, rows)


def loss_of(add, weights, features, sources, targets, scale, wanted):
    """Two layers, in which a node adds the mean of its neighbours' messages to itself."""
    for weight in weights:
        messages = (features @ weight).index_select(0, sources) * scale
        features = add(features.clone(), targets, messages).tanh()
    return (features - wanted).square().mean()


@pytest.fixture
def network():
    weights = [(torch.randn(WIDTH, WIDTH, device="cuda") / 8).requires_grad_() for _ in range(2)]
    sources, targets = torch.randint(NODES, (EDGES,), device="cuda"), skewed(EDGES, NODES)
    scale = 1 / torch.bincount(targets)[targets, None]
    features, wanted = (torch.randn(NODES, WIDTH, device="cuda") for _ in range(2))
    return weights, features, sources, targets, scale, wanted


def step(add, network, loss_of=loss_of):
    """The loss and the gradients."""
    loss = loss_of(add, *network)
    return loss.detach(), *torch.autograd.grad(loss, network[0])


def require_pytorchs(name, found, network):
    expected = step(pytorchs, network)
    errors = [
        ((ours - theirs).abs().max() / theirs.abs().max()).item()
        for ours, theirs in zip(found, expected, strict=True)
    ]
    print(
        f"\n{name}: loss {found[0].item():.7f}, PyTorch's {expected[0].item():.7f}; "
        f"the gradients differ by {max(errors[1:]):.2g} of the largest"
    )
    assert all(error < 1e-4 for error in errors), errors


def test_a_training_step(index_add_, network):
    require_pytorchs("eager", step(index_add_, network), network)


def test_a_training_step_in_a_cuda_graph(index_add_, network):
    side = torch.cuda.Stream()
    side.wait_stream(torch.cuda.current_stream())
    with torch.cuda.stream(side):
        for _ in range(3):
            step(index_add_, network)
    torch.cuda.current_stream().wait_stream(side)
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        found = step(index_add_, network)
    graph.replay()
    network[1].normal_()
    graph.replay()
    require_pytorchs("replayed on new features", found, network)


def test_a_compiled_training_step(index_add_, network):
    # A pool of compilers takes longer to start than these few kernels do to compile.
    compiled = torch.compile(loss_of, fullgraph=True, options={"compile_threads": 1})
    require_pytorchs("compiled", step(index_add_, network, compiled), network)
