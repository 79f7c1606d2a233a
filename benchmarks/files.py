"""Time and peak memory of reading a network file, in each format and at two sizes.

`python benchmarks/files.py --large` also reads a million agents with ten million edges.
"""

import gzip
import json
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import numpy as np

type Ties = list[tuple[int, int, float]]

SIZES = (100_000, 1_000_000)
EDGES_PER_AGENT = 10

# Each file is read in a new process, after the imports, so that the peak is that reading's own.
MEASURE = """
import json, re, sys, time
from pathlib import Path
import belief_samples.model.files.formats.detection
from belief_samples.model.files import load_network

def megabytes(name):
    return int(re.search(name + r":\\s*(\\d+)", Path("/proc/self/status").read_text())[1]) / 1024

before, start = megabytes("VmRSS"), time.perf_counter()
edges = load_network(sys.argv[1]).report.n_edges
seconds, peak = time.perf_counter() - start, megabytes("VmHWM") - before
print(json.dumps([edges, seconds, peak]))
"""


def random_ties(n_edges: int) -> tuple[int, Ties]:
    rng, size = np.random.default_rng(0), n_edges // EDGES_PER_AGENT
    listeners, speakers = np.divmod(rng.choice(size * size, n_edges, replace=False), size)
    weights = rng.integers(1, 100, n_edges) / 10
    return size, list(zip(listeners.tolist(), speakers.tolist(), weights.tolist(), strict=True))


def snap(size: int, ties: Ties) -> Iterator[str]:
    yield "# Directed graph\n# FromNodeId\tToNodeId"
    yield from (f"{a}\t{b}" for a, b, _ in ties)


def named_csv(size: int, ties: Ties) -> Iterator[str]:
    yield "source,target,weight"
    yield from (f"user {a},user {b},{weight}" for a, b, weight in ties)


def quoted_csv(size: int, ties: Ties) -> Iterator[str]:
    yield '"from","to","weight"'
    yield from (f'"user {a}","user {b}",{weight}' for a, b, weight in ties)


def survey(size: int, ties: Ties) -> Iterator[str]:
    named: list[list[str]] = [[] for _ in range(size)]
    for a, b, _ in ties:
        named[a].append(f"user {b}")
    yield "Timestamp,Your name,Class,Whom do you ask?"
    yield from (f"1/2/2026,user {k},7B,{';'.join(names)}" for k, names in enumerate(named))


def ucinet(size: int, ties: Ties) -> Iterator[str]:
    yield f"dl n={size} format=edgelist1\ndata:"
    yield from (f"{a + 1} {b + 1} {weight}" for a, b, weight in ties)


def matrix(size: int, ties: Ties) -> Iterator[str]:
    side = round((EDGES_PER_AGENT * len(ties)) ** 0.5)
    cells = np.full(side * side, "0")
    cells[np.random.default_rng(0).choice(cells.size, len(ties), replace=False)] = "1"
    yield from (",".join(row.tolist()) for row in cells.reshape(side, side))


def matrix_market(size: int, ties: Ties) -> Iterator[str]:
    yield f"%%MatrixMarket matrix coordinate real general\n{size} {size} {len(ties)}"
    yield from (f"{a + 1} {b + 1} {weight}" for a, b, weight in ties)


def pajek(size: int, ties: Ties) -> Iterator[str]:
    yield f"*Vertices {size}"
    yield from (f'{k + 1} "user {k}"' for k in range(size))
    yield "*Arcs"
    yield from (f"{a + 1} {b + 1} {weight}" for a, b, weight in ties)


def gml(size: int, ties: Ties) -> Iterator[str]:
    yield "graph [ directed 1"
    yield from (f'node [ id {k} label "user {k}" ]' for k in range(size))
    yield from (f"edge [ source {a} target {b} value {weight} ]" for a, b, weight in ties)
    yield "]"


def graphml(size: int, ties: Ties) -> Iterator[str]:
    yield '<graphml><key id="w" for="edge" attr.name="weight"/><graph edgedefault="directed">'
    yield from (f'<node id="{k}"/>' for k in range(size))
    for a, b, weight in ties:
        yield f'<edge source="{a}" target="{b}"><data key="w">{weight}</data></edge>'
    yield "</graph></graphml>"


def gexf(size: int, ties: Ties) -> Iterator[str]:
    yield '<gexf><graph defaultedgetype="directed"><nodes>'
    yield from (f'<node id="{k}" label="user {k}"/>' for k in range(size))
    yield "</nodes><edges>"
    yield from (f'<edge source="{a}" target="{b}" weight="{weight}"/>' for a, b, weight in ties)
    yield "</edges></graph></gexf>"


def sheet(size: int, ties: Ties) -> Iterator[str]:
    yield '<worksheet xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"><sheetData>'
    for tie in ties:
        yield "<row>" + "".join(f"<c><v>{cell}</v></c>" for cell in tie) + "</row>"
    yield "</sheetData></worksheet>"


FORMATS: dict[str, tuple[str, Callable[[int, Ties], Iterable[str]]]] = {
    "edge list, numbers": ("txt", snap),
    "edge list, gzipped": ("gz", snap),
    "CSV, names and weights": ("csv", named_csv),
    "CSV, quoted names": ("csv", quoted_csv),
    "survey, names in one cell": ("csv", survey),
    "matrix, a tenth filled": ("csv", matrix),
    "Matrix Market": ("mtx", matrix_market),
    "Pajek": ("net", pajek),
    "UCINET DL": ("dl", ucinet),
    "GML": ("gml", gml),
    "GEXF": ("gexf", gexf),
    "GraphML": ("graphml", graphml),
    "workbook": ("xlsx", sheet),
}


def write(path: Path, lines: Iterable[str]) -> None:
    data = "\n".join(lines).encode()
    if path.suffix != ".xlsx":
        path.write_bytes(gzip.compress(data, 1) if path.suffix == ".gz" else data)
        return
    # openpyxl would take a minute over a million rows, so it supplies only the empty shell.
    import openpyxl

    shell = path.with_name("shell.xlsx")
    openpyxl.Workbook().save(shell)
    with (
        zipfile.ZipFile(shell) as parts,
        zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as book,
    ):
        for name in parts.namelist():
            book.writestr(name, data if name.endswith("sheet1.xml") else parts.read(name))


def measure(name: str, size: int, ties: Ties) -> str:
    suffix, lines = FORMATS[name]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / f"network.{suffix}"
        write(path, lines(size, ties))
        output = subprocess.check_output([sys.executable, "-c", MEASURE, path])
        edges, seconds, peak = json.loads(output)
        assert edges == len(ties)
        return f"{path.stat().st_size / 2**20:,.1f} | {seconds:.2f} | {peak:,.0f}"


def table(names: Iterable[str], sizes: Iterable[int]) -> None:
    networks = {n_edges: random_ties(n_edges) for n_edges in sizes}
    print("| format |" + "".join(f" {n:,} edges: file MB | s | peak MB |" for n in networks))
    print("|---|" + "---:|" * 3 * len(networks))
    for name in names:
        cells = (measure(name, *network) for network in networks.values())
        print(f"| {name} | {' | '.join(cells)} |", flush=True)


def main() -> None:
    print(
        "Reading a random network with `load_network`. Peak memory is counted above that at the "
        "start, and leaves out the process that unpacks a workbook.\n"
    )
    table(FORMATS, SIZES)
    if "--large" in sys.argv:
        print()
        table(["edge list, numbers", "CSV, names and weights"], [10_000_000])


if __name__ == "__main__":
    main()
