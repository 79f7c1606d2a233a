"""A visitor's files. None may name another file, and its own name never becomes a path."""

import contextlib
import hashlib
import tempfile
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING, Any

from ...common.errors import InputError
from ...model.own_code import Code
from .limits import Limits, is_scenario
from .own_society import SavedView, Source
from .settings import File

if TYPE_CHECKING:
    from ...model.files import Preview

FILES_KEPT = 2


class MissingFileError(InputError):
    """The browser keeps its uploads, and sends one again when it hears this."""

    def __init__(self, file: File) -> None:
        super().__init__(f"This needs the file {file.name}. Upload it, and then try again.")
        self.digest = file.digest


class Uploads:
    """`code` is what the page was started with. A scenario can name that, and load nothing."""

    def __init__(self, limits: Limits, code: Code) -> None:
        self.limits, self._code = limits, code
        self._arriving = bytearray()
        self._contents: dict[str, bytes] = {}
        self._last_read: tuple[File, Source] | None = None

    def receive(self, name: str, size: int, offset: int, piece: bytes) -> str | None:
        """The file's digest, once its last piece is here."""
        if size > (most := self.limits.most_bytes(name)):
            raise InputError(f"{name} is too large: the page takes up to {most / 1e6:g} MB.")
        self._arriving[offset:] = piece
        if len(self._arriving) != offset + len(piece) or len(self._arriving) > size:
            self._arriving.clear()
            raise InputError(f"Part of {name} was lost on the way. Upload it again.")
        if len(self._arriving) < size:
            return None
        digest = hashlib.sha256(self._arriving).hexdigest()[:20]
        others = [each for each in self._contents.items() if each[0] != digest]
        self._contents = dict([*others, (digest, bytes(self._arriving))][-FILES_KEPT:])
        self._arriving.clear()
        return digest

    def source(self, file: File) -> Source:
        if self._last_read is None or self._last_read[0] != file:
            with self._on_disk(file) as path:
                self._last_read = file, self._read(file, path)
        return self._last_read[1]

    def preview(self, file: File) -> "Preview":
        """Of a network file."""
        from ...model.files import preview_network

        with self._on_disk(file) as path:
            seen = preview_network(path, **self._reading(file))
        if seen.loaded:
            self._last_read = file, Source(file.name, {"network": seen.loaded.network})
        return seen

    @contextlib.contextmanager
    def _on_disk(self, file: File) -> Iterator[Path]:
        """A temporary copy. Errors that name it are given the file's own name."""
        if file.digest not in self._contents:
            raise MissingFileError(file)
        suffixes = PurePosixPath(file.name).suffixes[-2:]
        ending = "".join(each for each in suffixes if each[1:].isalnum() and len(each) < 12)
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "upload" + ending.lower())
            path.write_bytes(self._contents[file.digest])
            try:
                yield path
            except InputError as error:
                message = str(error).replace(str(path), path.name).replace(path.name, file.name)
                raise InputError(message) from None

    def _reading(self, file: File) -> dict[str, Any]:
        """The visitor's options, among which she cannot slip caps of her own, and our caps."""
        from ...model.files import ReadOptions

        ReadOptions.checked(file.options)
        return file.options | {
            "max_agents": self.limits.agents,
            "max_edges": self.limits.edges,
            "max_bytes": self.limits.most_bytes(file.name),
        }

    def _read(self, file: File, path: Path) -> Source:
        # The readers are slow to import, and most launches upload nothing.
        from ...model.files import load_network
        from ...model.scenario import read_toml, scenario_arguments

        if not is_scenario(file.name):
            loaded = load_network(path, warn=False, **self._reading(file))
            return Source(file.name, {"network": loaded.network})
        if file.options:
            raise InputError("The options for reading a network do not apply to a scenario.")
        if not (table := read_toml(path, self.limits.scenario_bytes)):
            raise InputError(f"{path.name}: it is empty.")
        arguments = scenario_arguments(
            table, None, code=self._code, warn=False, **self._reading(file)
        )
        return Source(file.name, arguments, SavedView.of(path))
