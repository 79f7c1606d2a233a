"""The examples in the package's docstrings give the answers that they show."""

import doctest
import importlib
import re
import shutil
import tomllib
from pathlib import Path

import matplotlib.pyplot as plt
import pytest

ROOT = Path(__file__).parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))


def modules_with_examples():
    """Found in the text, so that modules without examples are not imported."""
    for package in PROJECT["tool"]["setuptools"]["packages"]:
        for path in sorted(ROOT.joinpath(*package.split(".")[1:]).glob("*.py")):
            if n_examples := len(re.findall(r"^ *>>> ", path.read_text("utf-8"), re.M)):
                name = f"{package}.{path.stem}".removesuffix(".__init__")
                yield pytest.param(name, n_examples, id=name.removeprefix("belief_samples."))


@pytest.mark.parametrize(("name", "n_examples"), list(modules_with_examples()))
def test_every_example_runs_and_is_right(name, n_examples, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    plt.switch_backend("agg")
    module = importlib.import_module(name)
    results = doctest.testmod(module, verbose=False, optionflags=doctest.ELLIPSIS)
    plt.close("all")
    assert (results.failed, results.attempted) == (0, n_examples)
