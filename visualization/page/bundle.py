"""The page's scripts as one module, and its styles as one sheet."""

import json
from pathlib import Path

STATIC = Path(__file__).parent / "static"


def script() -> str:
    sources = {
        path.relative_to(STATIC).as_posix(): path.read_text("utf-8")
        for path in sorted(STATIC.rglob("*.js"))
    }
    loader = sources.pop("loader.js")
    return f"const sources = {inert_json(sources)};\n{loader}"


def styles() -> str:
    return "\n".join(path.read_text("utf-8") for path in sorted(STATIC.glob("styles/*.css")))


def inert_json(value: object) -> str:
    """JSON that cannot end the script element that holds it."""
    return json.dumps(value, separators=(",", ":"), allow_nan=False).replace("<", "\\u003c")
