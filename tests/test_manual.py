"""The manual's code samples, the examples and the tutorial all run."""

import re
import runpy
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import matplotlib.pyplot as plt
import nbclient
import nbformat
import pytest

from belief_samples.cli.main import build_parser, main

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page, language):
    return re.findall(rf"^```(?:{language})\n(.*?)^```", page.read_text("utf-8"), re.S | re.M)


def commands(page):
    lines = "".join(blocks(page, "sh|bash|console")).replace("\\\n", " ")
    found = re.findall(r"^(?:\$ )?(?:belief-samples|python run\.py) (.+)", lines, re.M)
    return [shlex.split(line, comments=True) for line in found]


def pages_with(find):
    return pytest.mark.parametrize("page", [p for p in PAGES if find(p)], ids=lambda p: p.name)


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    return tmp_path


def run_script(path):
    result = subprocess.run([sys.executable, path], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    return result.stdout


def run_in_this_process(path):
    """Quicker than `run_script`, because the libraries are already imported."""
    runpy.run_path(path, run_name="__main__")
    plt.close("all")


@pages_with(lambda page: blocks(page, "python"))
def test_python_samples_run(page, scratch):
    (scratch / "samples.py").write_text("\n".join(blocks(page, "python")), "utf-8")
    run_in_this_process("samples.py")


@pages_with(commands)
def test_commands_parse_and_the_quick_ones_run(page, scratch):
    for words in filter(None, commands(page)):
        build_parser().parse_args(words)
        fits_the_example = words[0] == "fit" and words[1].startswith("examples/")
        if words[0] in ("simulate", "check") or fits_the_example:
            assert main(words) == 0, words


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(
        r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")
    ):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.+)", linked.read_text("utf-8").lower(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", text).replace(" ", "-") for text in headings]


def test_own_rule_example_shows_that_forgetting_stalls(scratch):
    lines = run_script("examples/own_rule.py").splitlines()
    gain = {name: float(late) - float(early) for name, early, late in map(str.split, lines[-2:])}
    assert gain["belief-samples"] > 0.05 > gain["forgetful"]


def test_own_agent_example_gives_three_different_runs(scratch, capsys):
    run_in_this_process("examples/own_agent.py")
    lines = capsys.readouterr().out.splitlines()[1:]
    assert len({line.split(":")[1].strip() for line in lines}) == 3


def test_plain_example_is_short_and_its_expert_learns(scratch, capsys):
    assert len(Path("examples/plain_mesa.py").read_text("utf-8").splitlines()) < 60
    run_in_this_process("examples/plain_mesa.py")
    assert "truth: 1.000" in capsys.readouterr().out


def test_solara_viz_example_builds_a_page_that_draws_the_club(scratch):
    script = (
        "import runpy, solara; example = runpy.run_path('examples/solara_viz.py');"
        "solara.render(example['Page'](), handle_error=False); model = example['model'].value;"
        "print(len(example['renderer_for'](model).draw_agents().collections[-1].get_offsets()))"
    )
    Path("show.py").write_text(script)
    assert run_script("show.py").split()[-1] == "34"


def test_tutorial_runs_and_draws(scratch, monkeypatch):
    monkeypatch.delenv("MPLBACKEND", raising=False)  # so that Jupyter chooses its own
    notebook = nbformat.read("examples/tutorial.ipynb", as_version=4)
    nbclient.NotebookClient(notebook, timeout=300).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert sum("image/png" in output.get("data", {}) for output in outputs) == 3
