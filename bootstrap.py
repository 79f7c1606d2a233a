"""Runs a module in this checkout's own environment, which it sets up first if need be.

It needs only pip, and runs on Pythons older than the project's: uv finds or fetches a newer one.
"""

import hashlib
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def run(module: str, *words: str, extras: str = "") -> None:
    try:
        _set_up(extras)
    except subprocess.CalledProcessError:
        sys.exit("Set-up failed, for the reason above. Run the same command to try again.")
    command = [str(PYTHON), "-P", "-m", module, *words]
    if os.name != "nt":
        os.execv(PYTHON, command)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the command to handle
    sys.exit(subprocess.call(command))


def _set_up(extras: str) -> None:
    recipe = b"".join((ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt"))
    digest = hashlib.sha256(recipe + os.fsencode(ROOT) + extras.encode()).hexdigest()
    done = ENVIRONMENT / f"set-up-{digest[:16]}"
    if done.exists() and PYTHON.exists():
        return
    print("Setting up .venv. This takes a minute or so, once.", file=sys.stderr, flush=True)
    uv = _find_uv()
    if not PYTHON.exists():
        _call(uv, "venv", "--allow-existing", ENVIRONMENT)
    _call(uv, "pip", "install", "--python", PYTHON, "-c", "constraints.txt", "-e", f".{extras}")
    done.touch()


def _find_uv() -> str:
    folder = ROOT / ".uv"
    if not shutil.which("uv", path=folder / "bin"):
        _call(sys.executable, "-m", "pip", "install", "--upgrade", "--target", folder, "uv")
    return str(shutil.which("uv", path=folder / "bin"))


def _call(*command: object) -> None:
    subprocess.run([*map(str, command), "--quiet"], cwd=ROOT, check=True)
