import shutil
from pathlib import Path

import pytest

import atomlens


def test_the_example_runs_without_a_gpu(no_gpu, folder):
    needed = ("nbclient", "nbformat", "ipykernel", "pandas")
    nbclient, nbformat, *_ = map(pytest.importorskip, needed)
    shutil.copytree(Path(__file__).parents[2] / "examples/notebook", folder, dirs_exist_ok=True)
    notebook = nbformat.read("index_add.ipynb", as_version=4)
    nbclient.NotebookClient(notebook, timeout=120).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    trace, skews, race, rows = (each.data["text/html"] for each in outputs if "data" in each)
    assert "indexFuncLargeIndex" in trace
    assert "hot-word" in skews
    assert "modelled" in race
    assert "a row of 64" in rows
    assert "winner is not called here" in outputs[-1].text
    assert "launch(" in Path("add_degrees.cuh").read_text()
    assert atomlens.load("race.atomlens").records()
