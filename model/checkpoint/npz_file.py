"""The file: an uncompressed NumPy .npz with a JSON header and lines of JSON rows. No pickle."""

import json
import os
import zipfile
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from ...common.atomic import replacing
from ...common.errors import InputError

FORMAT = "belief-samples checkpoint"
VERSION = 2
ROWS = "rows.jsonl"


def write(
    path: str | os.PathLike[str],
    header: Mapping[str, Any],
    arrays: Mapping[str, NDArray[Any]],
    rows: Iterable[Any],
) -> None:
    text = json.dumps({"format": FORMAT, "version": VERSION, **header}).encode()
    with replacing(path) as file, zipfile.ZipFile(file, "w") as archive:
        for name, array in {"header": np.frombuffer(text, np.uint8), **arrays}.items():
            with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                np.save(member, array, allow_pickle=False)
        with archive.open(ROWS, "w", force_zip64=True) as member:
            for row in rows:
                member.write(json.dumps(row, separators=(",", ":")).encode() + b"\n")


def read(file: BinaryIO) -> tuple[dict[str, Any], dict[str, Any], Iterator[Any]]:
    """The header, the arrays and the rows, which can be read for as long as `file` is open."""
    archive = zipfile.ZipFile(file)
    if any(member.compress_type for member in archive.infolist()) or archive.testzip():
        raise ValueError("its contents do not match their checksums")
    arrays = {
        name.removesuffix(".npy"): np.load(archive.open(name), allow_pickle=False)
        for name in archive.namelist()
        if name != ROWS
    }
    header = json.loads(arrays.pop("header").tobytes())
    if header["format"] != FORMAT:
        raise ValueError("it has another format")
    if header["version"] > VERSION:
        raise InputError(
            f"{file.name} has checkpoint format {header['version']}, and this release reads up to "
            f"{VERSION}. Upgrade belief-samples."
        )
    return header, arrays, map(json.loads, archive.open(ROWS) if header["version"] > 1 else ())
