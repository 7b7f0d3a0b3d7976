import array
from pathlib import Path

import numpy as np
import pytest

import atomlens

KEYS = np.arange(4096) // 32  # each warp on one element


def record_of(**flags):
    return atomlens.predict(**flags).records()[0]


@pytest.mark.parametrize(
    "keys",
    [
        KEYS,
        KEYS.astype(np.uint8),
        KEYS.astype(">i4"),
        KEYS.tolist(),
        np.repeat(KEYS, 2)[::2],
        np.asfortranarray(KEYS.reshape(128, 32)),
    ],
)
def test_keys_are_read_in_their_order(keys):
    record = record_of(keys=keys)
    assert (record["count"], record["targets"], record["sectors_per_request"]) == (4096, 128, 32)


@pytest.mark.parametrize(
    ("dtype", "name"), [("f2", "f16"), ("f4", "f32"), ("f8", "f64"), ("i8", "i64"), ("u1", "i32")]
)
def test_values_keep_their_type(dtype, name):
    assert record_of(keys=KEYS, values=np.ones(4096, dtype))["type"] == name
    assert record_of(keys=KEYS, values=np.ones(4096, dtype), type="u32")["type"] == "u32"


def test_the_type_comes_from_any_kind_of_array():
    assert record_of(keys=KEYS, values=[1.0] * 4096)["type"] == "f64"
    assert record_of(keys=KEYS, values=array.array("f", [1] * 4096))["type"] == "f32"
    assert record_of(type=np.float32)["type"] == record_of(type=np.dtype("f4"))["type"] == "f32"


@pytest.mark.parametrize("row", [(8,), (2, 4)])
def test_rows_of_values_set_the_width(no_gpu, row):
    raced = atomlens.race(keys=KEYS, values=np.ones((4096, *row), np.float32), only=["direct"])
    assert "a row of 8 per key" in raced.text()


def test_a_table_is_not_flattened():
    frame = pytest.importorskip("pandas").DataFrame({"dst": KEYS, "weight": 1.0})
    assert record_of(keys=frame["dst"], values=frame["weight"])["count"] == 4096
    with pytest.raises(atomlens.BadInput, match="one column"):
        atomlens.predict(keys=frame)


def test_arrays_go_with_files():
    np.save("keys.npy", KEYS)
    np.save("ones.npy", np.ones(4096))
    np.save("edges.npy", np.stack([np.arange(4096), KEYS]))
    for flags in (
        {"keys": Path("keys.npy"), "values": np.ones(4096)},
        {"keys": KEYS, "values": "ones.npy"},
        {"keys": "edges.npy", "row": 2, "values": np.ones(4096)},
    ):
        record = record_of(**flags)
        assert (record["targets"], record["operand"]) == (128, "loaded")


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ({"keys": [3, -1]}, "^array: position 1 .*negative"),
        ({"keys": [1.0, np.nan]}, "position 1"),
        ({"keys": [2**40]}, "2\\^31"),
        ({"keys": []}, "no keys|no numbers"),
        ({"keys": ["a"]}, "real numbers"),
        ({"keys": [1, None]}, "real numbers"),
        ({"keys": np.ma.masked_equal([1, 2], 2)}, "masked"),
        ({"keys": [1, 2], "values": np.ones(8)}, "8 values for 2 keys"),
        ({"keys": [[1, 2], [3, 4]], "row": 1}, "index the array"),
        ({"keys": [[1, 2], [3]]}, "^keys: "),
        ({"keys": None}, "is None"),
        ({"values": [1]}, "--keys"),
    ],
)
def test_bad_arrays_are_refused(flags, message):
    with pytest.raises(atomlens.BadInput, match=message):
        atomlens.predict(**flags)


def test_a_study_of_arrays_keeps_its_figures_but_neither_the_data_nor_a_folder(no_gpu, folder):
    for made in (atomlens.predict(keys=KEYS), atomlens.race(keys=KEYS, values=np.ones(4096))):
        made.save("kept.atomlens")
        assert atomlens.load("kept.atomlens").records() == made.records()
        assert "tmp" not in Path("kept.atomlens").read_text()
    assert {each.name for each in folder.iterdir()} == {"kept.atomlens", "tmp"}


def test_tensors():
    torch = pytest.importorskip("torch")
    device = "cuda" if torch.cuda.is_available() else "cpu"
    values = torch.rand(4096, dtype=torch.bfloat16, device=device, requires_grad=True)
    record = record_of(keys=torch.tensor(KEYS, device=device), values=values)
    assert (record["type"], record["targets"]) == ("bf16", 128)
