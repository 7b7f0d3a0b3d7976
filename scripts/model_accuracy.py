#!/usr/bin/env python3
"""Compares `atomlens-cli predict` with the held-out and the fitted measurements, and rewrites the
accuracy tables, the scatter plot and the table of constants in docs/model.md. With --published, it
does the same for the errors of other GPUs, there and in resources/gpus/gpus.json."""

import argparse
import csv
import json
import math
import re
import shlex
import subprocess
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
FIXTURES = ROOT / "tests/fixtures"
PAGE = ROOT / "docs/model.md"
PLOT = ROOT / "docs/images/model-accuracy.svg"
GPUS = ROOT / "resources/gpus/gpus.json"
EIGHT_KERNELS = next((ROOT / "resources/lessons").glob("*eight-kernels.toml"))
RATIOS = ("sectors_per_request", "l2_requests_per_request", "wavefronts_per_request")


@dataclass(frozen=True)
class Point:
    set_name: str
    shared: bool
    loops: bool
    measured_us: float
    modelled_us: float
    traffic_error: float | None  # the worst of its counted ratios

    @property
    def time_error(self) -> float:
        return abs(self.modelled_us / self.measured_us - 1)


def ask(cli: Path, command: str, flags: str) -> Any:
    done = subprocess.run([cli, command, *shlex.split(flags), "--json"], stdout=subprocess.PIPE,
                          check=True)
    return json.loads(done.stdout)["results"][0]


def point_of(cli: Path, row: dict[str, str]) -> Point:
    result = ask(cli, "predict", row["flags"])
    errors = [abs((result["traffic"][key] or 0) / float(row[key]) - 1)
              for key in RATIOS if row[key]]
    return Point(set_name=row["set"],
                 shared=result["experiment"]["space"] != "global",
                 loops=result["model"]["lowering"] == "cas-loop",
                 measured_us=float(row["median_us"]),
                 modelled_us=result["time"]["median_us"],
                 traffic_error=max(errors, default=None))


def error_at(errors: list[float], share: float) -> float:
    return sorted(errors)[math.ceil(share * len(errors)) - 1]


def percent_at(errors: list[float], share: float) -> str:
    return f"{error_at(errors, share):.1%}"


def of_set(points: list[Point], name: str) -> list[Point]:
    return [p for p in points if p.set_name == name]


def traffic_cells(errors: list[float]) -> list[str]:
    if not errors:
        return [""] * 3
    return [*(percent_at(errors, share) for share in (0.9, 1)),
            f"{sum(error > 0.05 for error in errors)} of {len(errors)}"]


def accuracy_table(points: list[Point]) -> list[str]:
    core, other, floats = (of_set(points, name) for name in ("core", "other", "floats"))
    groups = {"**core set**": core,
              "native, global memory": [p for p in core if not p.loops and not p.shared],
              "native, shared memory": [p for p in core if not p.loops and p.shared],
              "CAS loops, shared memory": [p for p in core if p.loops],
              "**other axes**": other,
              "**floats**": floats,
              "floats: native": [p for p in floats if not p.loops],
              "floats: CAS loops, shared memory": [p for p in floats if p.loops and p.shared],
              "floats: CAS loops, global memory": [p for p in floats if p.loops and not p.shared]}
    lines = ["| kernels | count | time: median | 9 in 10 | worst | traffic: 9 in 10 | worst "
             "| over 5% |", "| --- |" + " ---: |" * 7]
    for name, group in groups.items():
        if not group:
            continue
        time = [p.time_error for p in group]
        traffic = [p.traffic_error for p in group if p.traffic_error is not None]
        cells = [name, str(len(group)), *(percent_at(time, share) for share in (0.5, 0.9, 1)),
                 *traffic_cells(traffic)]
        lines.append("| " + " | ".join(cells) + " |")
    return lines


def rows_of(table: str) -> list[dict[str, str]]:
    with (FIXTURES / table).open(newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def time_table(cli: Path, title: str, groups: dict[str, tuple[str, list[dict[str, str]]]]
               ) -> list[str]:
    """Each group is a GPU and its rows."""
    lines = [f"| {title} | count | time: median | 9 in 10 | worst | within 30% |",
             "| --- |" + " ---: |" * 5]
    for name, (gpu, rows) in groups.items():
        errors = [abs(ask(cli, "predict", f"{row['flags']} --gpu {gpu}")["time"]["median_us"]
                      / float(row["median_us"]) - 1) for row in rows]
        cells = [name, str(len(rows)), *(percent_at(errors, share) for share in (0.5, 0.9, 1)),
                 str(sum(error <= 0.3 for error in errors))]
        lines.append("| " + " | ".join(cells) + " |")
    return lines


def h200_table(cli: Path) -> list[str]:
    mixed = [row for row in rows_of("h200_held_out.tsv") if row["set"] == "mixed"]
    floats = [row for row in mixed if re.search("--type b?f", row["flags"])]
    return time_table(cli, "kernels on an H200",
                      {"**mixed**": ("h200", mixed), "of those, floats": ("h200", floats)})


def fitted_table(cli: Path) -> list[str]:
    sets = {"global CAS loops, H100": ("h100", "global-cas"),
            "global CAS loops, H200": ("h200", "global-cas"),
            "other floats, H100": ("h100", "other-floats")}
    return time_table(cli, "kernels fitted to", {
        name: (gpu, [row for row in rows_of(f"{gpu}_fitted.tsv") if row["set"] == wanted])
        for name, (gpu, wanted) in sets.items()})


def round_error(cli: Path, row: dict[str, str]) -> float:
    """Of the time in which every thread adds once."""
    rounds = 1000
    threads, stride = int(row["blocks"]) * int(row["threads"]), int(row["stride"])
    index = f"--index 'i % {threads} * {stride}' --targets {threads * stride}"
    if stride == 0:  # their operand differs by lane, which keeps a 64-bit add from being aggregated
        index = "--pattern same --targets 32" + " --opaque" * (row["type"] == "u64")
    launch = f"--grid {row['blocks']} --block {row['threads']} --count {threads * rounds}"
    flags = f"--gpu {row['gpu']} --type {row['type']} {index} {launch}"
    time = ask(cli, "predict", flags)["model"]["time"]
    launch_us = next(r["time_us"] for r in time["resources"] if r["name"] == "launch")
    return float(abs((time["median_us"] - launch_us) * 1000 / rounds / float(row["round_ns"]) - 1))


def published_errors(cli: Path, table: Path) -> dict[tuple[str, bool], list[float]]:
    """By GPU, and by whether the rules were fitted to the row."""
    with table.open(newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    errors: dict[tuple[str, bool], list[float]] = {}
    for row in rows:
        fills = int(row["blocks"]) == max(int(r["blocks"]) for r in rows if r["gpu"] == row["gpu"])
        fitted = fills == (row["threads"] == "128")
        errors.setdefault((row["gpu"], fitted), []).append(round_error(cli, row))
    lesson = tomllib.loads(EIGHT_KERNELS.read_text())
    for name, ms in lesson["published"]["ms"].items():
        flags = lesson["runs"][name] + " --gpu gtx780" + " --opaque" * name.endswith("_one")
        modelled_ms = ask(cli, "predict", flags)["time"]["median_us"] / 1000
        errors.setdefault(("gtx780", True), []).append(abs(modelled_ms / ms - 1))
    return errors


def published_table(errors: dict[tuple[str, bool], list[float]]) -> list[str]:
    def cells(group: list[float]) -> list[str]:
        shares = (0.5, 0.9, 1)
        return [str(len(group)), *(percent_at(group, s) for s in shares)] if group else [""] * 4

    lines = ["| GPU | times held out | median | 9 in 10 | worst | times fitted to | median "
             "| 9 in 10 | worst |", "| --- |" + " ---: |" * 8]
    checked = sorted(gpu for gpu, fitted in errors if not fitted)
    groups = {f"`{gpu}`": [gpu] for gpu in checked}
    groups |= {"**all three**": checked, "`gtx780`": ["gtx780"]}
    for name, gpus in groups.items():
        held, fit = ([e for gpu in gpus for e in errors.get((gpu, f), [])] for f in (False, True))
        lines.append("| " + " | ".join([name, *cells(held), *cells(fit)]) + " |")
    return lines


def with_median_errors(gpus: str, errors: dict[tuple[str, bool], list[float]]) -> str:
    for gpu, _ in errors:
        median = error_at(errors.get((gpu, False)) or errors[gpu, True], 0.5)
        gpus = re.sub(rf'("id": "{gpu}".*"median_error": )[\d.]+', rf"\g<1>{median:.3f}", gpus)
    return gpus


def constants_table() -> list[str]:
    files = sorted((ROOT / "resources/calibrations").glob("*.json"))
    constants = [json.loads(file.read_text())["constants"] for file in files]
    source = (ROOT / "engine/model/calibration.cpp").read_text()
    lines = ["| key | what it times | " + " | ".join(f.stem.upper() for f in files) + " |",
             "| --- | --- |" + " ---: |" * len(files)]
    for key, label in re.findall(r'\{\w+,\s+"(\w+)",\s+"(.+)"\}', source):
        values = " | ".join(f"{c[key]:g}" for c in constants)
        lines.append(f"| `{key}` | {label} | {values} |")
    return lines


def scatter_plot(points: list[Point]) -> str:
    left, bottom, size = 84, 520, 480
    ticks = ("1 µs", "10 µs", "100 µs", "1 ms", "10 ms", "100 ms")
    decade = size / (len(ticks) - 1)
    band = decade * math.log10(1.35), -decade * math.log10(0.65)
    right, top = left + size, bottom - size
    parts = ['<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 600 580" width="600" '
             'font-family="Inter, sans-serif" font-size="13" fill="#333">',
             '<rect width="600" height="580" fill="#fff"/>',
             f'<path d="M{left} {bottom}v{-band[0]:.1f}L{right - band[0]:.1f} {top}H{right}'
             f'v{band[1]:.1f}L{left + band[1]:.1f} {bottom}z" fill="#e9edf2"/>']
    for k, tick in enumerate(ticks):
        x, y = left + k * decade, bottom - k * decade
        parts += [f'<path d="M{x} {top}V{bottom}M{left} {y}H{right}" stroke="#ddd"/>',
                  f'<text x="{x}" y="{bottom + 20}" text-anchor="middle">{tick}</text>',
                  f'<text x="{left - 8}" y="{y + 4}" text-anchor="end">{tick}</text>']
    parts.append(f'<path d="M{left} {bottom}L{right} {top}" stroke="#777"/>')
    series = [("other axes", 'fill="none" stroke="#666"', of_set(points, "other")),
              ("core set, global memory", 'fill="#0072b2" fill-opacity=".65"',
               [p for p in of_set(points, "core") if not p.shared]),
              ("core set, shared memory", 'fill="#e69f00" fill-opacity=".75"',
               [p for p in of_set(points, "core") if p.shared]),
              ("floats", 'fill="#009e73" fill-opacity=".55"', of_set(points, "floats"))]
    series = [each for each in series if each[2]]
    for k, (label, paint, members) in enumerate(series):
        parts += [f"<g {paint}>", f'<circle cx="{left + 18}" cy="{top + 22 + 20 * k}" r="4"/>']
        parts += [f'<circle cx="{left + decade * math.log10(p.measured_us):.1f}" '
                  f'cy="{bottom - decade * math.log10(p.modelled_us):.1f}" r="3"/>'
                  for p in members]
        parts += ["</g>", f'<text x="{left + 30}" y="{top + 26 + 20 * k}">{label}</text>']
    parts += [f'<text x="{left}" y="24" font-weight="600">Held-out kernels on an H100; '
              "the band is ±35%</text>",
              f'<text x="{left + size / 2}" y="{bottom + 46}" text-anchor="middle">measured</text>',
              f'<text transform="translate(20 {top + size / 2}) rotate(-90)" '
              'text-anchor="middle">modelled</text>', "</svg>"]
    return "\n".join(parts) + "\n"


def with_section(page: str, name: str, lines: list[str]) -> str:
    before, begin, rest = page.partition(f"<!-- {name} -->\n")
    return before + begin + "\n".join(lines) + "\n" + rest[rest.index("<!-- end -->"):]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cli", type=Path, default=ROOT / "build/bin/atomlens-cli")
    parser.add_argument("--published", type=Path, metavar="TSV",
                        help="published times: gpu, type, stride, blocks, threads, round_ns")
    arguments = parser.parse_args()
    cli: Path = arguments.cli
    if arguments.published:
        errors = published_errors(cli, arguments.published)
        GPUS.write_text(with_median_errors(GPUS.read_text(), errors))
        PAGE.write_text(with_section(PAGE.read_text(), "published", published_table(errors)))
        print("\n".join(published_table(errors)))
    points = [point_of(cli, row) for row in rows_of("h100_held_out.tsv")]
    table = accuracy_table(points)
    page = with_section(PAGE.read_text(), "accuracy", table)
    page = with_section(page, "h200", h200_table(cli))
    page = with_section(page, "fitted", fitted_table(cli))
    PAGE.write_text(with_section(page, "constants", constants_table()))
    PLOT.write_text(scatter_plot(points))
    print("\n".join(table))


if __name__ == "__main__":
    main()
