"""What the commands return. Each form of a result is printed by atomlens-cli."""

from __future__ import annotations

import html
import json
import os
import shutil
import tempfile
import weakref
from dataclasses import dataclass, field
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ._errors import Missing
from ._flags import flags_of
from ._process import output_of

if TYPE_CHECKING:
    from ._operator import IndexAdd

FileName = str | os.PathLike[str]

# The frame keeps the report's styles from the notebook's, and follows the report's height.
_FRAME = (
    '<iframe title="AtomLens" sandbox="allow-same-origin" srcdoc="{}" '
    'style="width: 100%; height: 40em; border: 0; border-radius: 8px" '
    'onload="const page = this.contentDocument.body; new ResizeObserver(() => '
    "this.style.height = page.offsetHeight + 1 + 'px').observe(page)\"></iframe>"
)


def _remove(folder: str, owner: int) -> None:
    if os.getpid() == owner:  # and not a fork, such as a data loader
        shutil.rmtree(folder, ignore_errors=True)


class Study:
    """The work of one command, or a saved study. It displays as its report.

    `data` is what the command prints with --json.
    """

    def __init__(self, title: str) -> None:
        folder = tempfile.mkdtemp(prefix="atomlens-")
        weakref.finalize(self, _remove, folder, os.getpid())
        self._file = Path(folder, title + ".atomlens")
        self.data: dict[str, Any] = {}

    @property
    def results(self) -> list[dict[str, Any]]:
        """An entry for each experiment, or for each traced or inspected kernel."""
        return list(self.data.get("results", []))

    def records(self) -> list[dict[str, str | float | None]]:
        """The rows of its CSV table, as `pandas.DataFrame` takes them."""
        header, *rows = map(json.loads, self._shown("--rows").removesuffix("\n").split("\n"))
        return [dict(zip(header, row, strict=True)) for row in rows]

    def text(self, **flags: Any) -> str:
        """What `show` prints, as with result=3 or print="sass"."""
        return output_of(["show", str(self._file), *flags_of(flags)])

    def save(self, file: FileName, **flags: Any) -> None:
        """Writes a study or, by its suffix, .html, .csv, .json, .cu or a race's .cuh."""
        self.text(output=file, **flags)

    def index_add(self, strategy: str | None = None) -> IndexAdd:
        """The race's winner, or that strategy, as a function for PyTorch.

        Call it as index_add_(out, index, rows), in place of out.index_add_(0, index, rows).
        """
        if find_spec("torch") is None:
            raise Missing("index_add() needs PyTorch, which is not installed.")
        from ._operator import IndexAdd

        return IndexAdd(self._file.read_bytes(), strategy)

    def _shown(self, form: str) -> str:
        return output_of(["show", str(self._file), form])

    @cached_property
    def _page(self) -> str:
        return self._shown("--html")

    def _repr_html_(self) -> str:
        return _FRAME.format(html.escape(self._page))

    def __repr__(self) -> str:
        return self.text().rstrip()

    def __reduce__(self) -> str:
        raise TypeError("A study lives in a temporary folder: save() it, and load() that file.")


@dataclass(frozen=True, repr=False)
class Comparison:
    """`data` is what `compare` prints with --json."""

    passed: bool
    data: dict[str, Any]
    _text: str = field(compare=False)
    _page: str = field(compare=False)

    def __bool__(self) -> bool:
        return self.passed

    def _repr_html_(self) -> str:
        return _FRAME.format(html.escape(self._page))

    def __repr__(self) -> str:
        return self._text.rstrip()
