"""Recorded rounds as one HTML file, which plays, scrubs and inspects with no server or network."""

import base64
import html
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ...common.arrays import Floats
from ...common.errors import InputError
from ...model import Society
from ..colours import STATE_COLOURS
from . import bundle
from .catalogue import describe_lesson
from .frames import Frame, log10_error
from .lessons import Lesson, View
from .packing import pack
from .scene import Arrangement, describe, standing
from .settings import Settings

PAGE = """\
<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<link rel="icon" href="data:,">
<style>{styles}</style>
<body>
<script type="application/json" id="recording">{recording}</script>
<script type="module">{script}
page.replay(JSON.parse(document.getElementById("recording").textContent), document.body);
</script>
</html>
"""


@dataclass(frozen=True)
class RecordedRun:
    """Rounds 1 to T of one run. Agents are in the order of the society's `nodes`.

    Attributes:
        title: The heading of its picture.
        beliefs: (T, agents, states), each row summing to 1. They colour the agents.
        actions: (T, agents): the position of the state that each declared, or -1 for silence.
        signals: (T, agents): the signal that each saw, or -1 or NaN for none.
        note: A line under the heading.
        score: What the mean of `beliefs` in the true state is called.
        belief_label: What the inspector calls an agent's row of `beliefs`.
    """

    title: str
    beliefs: ArrayLike
    actions: ArrayLike
    signals: ArrayLike
    note: str = ""
    score: str = "mean belief"
    belief_label: str = "her belief"


def player_html(
    society: Society,
    runs: Sequence[RecordedRun],
    title: str,
    text: str = "",
    names: Sequence[str] | None = None,
    measure: str | None = None,
) -> str:
    """A page that plays one run, or two side by side, with the classroom page's own drawing.

    `society` gives the network, the states, the truth, the likelihoods and the priors of round 0.
    `names` replace its nodes' labels. Titles and names stay text, whatever they contain.
    `measure` names what the colours show, if that is not belief in the truth.

    >>> from belief_samples.model import SocialLearningModel
    >>> model, rounds = SocialLearningModel("florentine", rng=1), []
    >>> for _ in range(20):
    ...     model.advance(1)
    ...     rounds.append((model.beliefs, model.actions, model.signals))
    >>> run = RecordedRun("The model", *zip(*rounds))
    >>> player_html(model.society, [run], "Twenty rounds").startswith("<!doctype html>")
    True
    """
    if len(runs) not in (1, 2):
        raise InputError(f"The player shows one run or two, not {len(runs)}.")
    if names is not None and len(names) != society.n_agents:
        raise InputError(f"names must have one entry for each of {society.n_agents:,} agents.")
    if society.n_states > len(STATE_COLOURS):
        raise InputError(f"The player shows up to {len(STATE_COLOURS)} states.")
    sides = [_rounds(run, society) for run in runs]
    if len({len(side) for side in sides}) > 1:
        raise InputError("Both runs must have the same number of rounds.")
    frames: list[Frame] = [
        {"round": number, "truth": society.true_state, "runs": list(both)}
        for number, both in enumerate(zip(*sides, strict=True))
    ]
    rules_out = society.likelihoods.tells_apart(society.true_state)
    frames[0]["outlook"] = {"verdict": None, "slopes": [], "side": 0, "rules_out": rules_out}
    frames[0]["standing"] = standing(society)
    settings = Settings(true_state=society.true_state)
    scene = describe(society, Arrangement.of(society.network), names) | {
        "settings": settings.model_dump(mode="json"),
        "end": len(frames) - 1,
        "runs": [
            {"name": run.title, "samples": True, "stops_at": None}
            | {key: getattr(run, key) for key in ("title", "note", "score", "belief_label")}
            for run in runs
        ],
    }
    lesson = Lesson("", title, text, "", "", settings, View(speed="slow"))
    return page_of(lesson, [{"scene": scene, "frames": frames}], measure=measure)


def page_of(
    lesson: Lesson, takes: list[dict[str, Any]], opening: object = None, measure: str | None = None
) -> str:
    """A take is a scene with all its frames. `opening` is the round and the dragged positions."""
    buffers: list[bytes] = []
    recording = {
        "catalogue": {
            "lessons": [describe_lesson(lesson)],
            "colours": STATE_COLOURS,
            "measure": measure,
        },
        "opening": opening or {},
        "takes": pack(takes, buffers),
        "buffers": [base64.b64encode(buffer).decode() for buffer in buffers],
    }
    return PAGE.format(
        title=html.escape(lesson.title),
        styles=bundle.styles(),
        recording=bundle.inert_json(recording),
        script=bundle.script(),
    )


def _rounds(run: RecordedRun, society: Society) -> list[dict[str, Any]]:
    """From round 0, in the form of a frame's runs."""
    shape, truth = (society.n_agents, society.n_states), society.true_state
    beliefs, actions, signals = (
        np.asarray(values, float) for values in (run.beliefs, run.actions, run.signals)
    )
    if beliefs.shape[1:] != shape or not actions.shape == signals.shape == beliefs.shape[:2]:
        raise InputError(
            f"{run.title!r}: beliefs must have the shape (rounds, {shape[0]}, {shape[1]}), "
            f"and actions and signals the shape (rounds, {shape[0]})."
        )
    if (beliefs < 0).any() or not np.allclose(beliefs.sum(axis=2), 1):
        raise InputError(f"{run.title!r}: each belief must be probabilities that sum to 1.")
    if not np.isin(actions, np.arange(-1, society.n_states)).all():
        raise InputError(f"{run.title!r}: each action must be a state's position, or -1.")

    def played(number: int, belief: Floats, action: Floats, signal: Floats) -> dict[str, Any]:
        with np.errstate(divide="ignore"):
            error = log10_error(np.log(belief), truth)
        return {
            "round": number,
            "truth": truth,
            "leaped": False,
            "mean": float(belief[:, truth].mean()),
            "belief": belief,
            "log_error": error,
            "inputs": None,
            "signal": signal,
            "action": action.astype(int),
        }

    nothing = np.full(society.n_agents, -1.0)
    rounds = [(np.exp(society.log_priors), nothing, nothing)]
    rounds += zip(beliefs, actions, signals, strict=True)
    return [played(number, *arrays) for number, arrays in enumerate(rounds)]
