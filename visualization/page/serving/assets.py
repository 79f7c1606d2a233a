"""Solara's front end: fetched on the first launch, checked, and kept for the user."""

import hashlib
import logging
import os
import shutil
import subprocess
import tarfile
import tempfile
from collections.abc import Iterator
from pathlib import Path

import platformdirs

from ....common.atomic import replacing
from ....common.errors import InputError

logger = logging.getLogger("belief_samples")

# The versions are those that the pinned Solara asks for. The fonts are Roboto.
PACKAGES = {
    "@widgetti/solara-vuetify3-app@5.2.0": {
        "dist/solara-vuetify-app8.min.js": "7992f32ba41c3d3c4f4221429f404c07",
        "dist/fonts.css": "a2a7e767994b322d030a4b7a6f7b6229",
        "dist/cb41c1e71debe927815c.woff2": "3e253b66056519aa065b00a453bac37a",
        "dist/2d241905f5d9b81989af.woff2": "5a8c1e7681318caa29e9f44e8a6e271f",
        "dist/1ab7bbddcdbde1b6f274.woff2": "1d5b7c64458f4af91dcfee0354be47ad",
    },
    "requirejs@2.3.6": {"require.js": "9485f0917f97fcf4f63a5ea365200ffd"},
}
NPM_SECONDS = 120


def cache_folder() -> Path:
    chosen = os.environ.get("BELIEF_SAMPLES_FRONT_END")
    return Path(chosen) if chosen else platformdirs.user_cache_path("belief-samples") / "front-end"


def ensure_front_end(folder: Path) -> None:
    """Fill `folder`, through npm where that works and otherwise as Solara itself would."""
    for package, files in PACKAGES.items():
        reasons = []
        for fetch in (_through_npm, _through_solara):
            missing = [
                name for name in files if not _is_intact(folder / package / name, files[name])
            ]
            if not missing:
                break
            logger.info("Fetching %s for the page. This happens once.", package)
            try:
                for name, content in fetch(package, missing):
                    if _digest(content) != files[name]:
                        raise OSError(f"{name} arrived altered")
                    (folder / package / name).parent.mkdir(parents=True, exist_ok=True)
                    with replacing(folder / package / name) as file:
                        file.write(content)
            except OSError as error:
                reasons.append(str(error))
        if len(reasons) == 2:
            raise InputError(
                f"The page needs the front-end package {package}, and could not get it "
                f"({'; '.join(reasons)}). Launch once with a network connection, or copy the "
                f"folder {folder} from a computer on which the page works."
            )


def _digest(content: bytes) -> str:
    """The first half of its SHA-256."""
    return hashlib.sha256(content).hexdigest()[:32]


def _is_intact(path: Path, digest: str) -> bool:
    return path.is_file() and _digest(path.read_bytes()) == digest


def _through_npm(package: str, names: list[str]) -> Iterator[tuple[str, bytes]]:
    npm = shutil.which("npm")
    if npm is None:
        raise OSError("npm is not installed")
    with tempfile.TemporaryDirectory() as folder:
        command = [npm, "pack", package, "--ignore-scripts", "--fetch-retries=0"]
        try:
            subprocess.run(
                command, cwd=folder, capture_output=True, check=True, timeout=NPM_SECONDS
            )
        except subprocess.SubprocessError:
            raise OSError("npm could not fetch it") from None
        with tarfile.open(next(Path(folder).glob("*.tgz"))) as archive:
            for member in archive:
                name = member.name.removeprefix("package/")
                if name in names and (file := archive.extractfile(member)):
                    yield name, file.read()


def _through_solara(package: str, names: list[str]) -> Iterator[tuple[str, bytes]]:
    import requests
    import solara.settings

    for name in names:
        try:
            response = requests.get(f"{solara.settings.assets.cdn}{package}/{name}", timeout=15)
            response.raise_for_status()
        except requests.RequestException:
            raise OSError("Solara's download site did not deliver it") from None
        yield name, response.content
