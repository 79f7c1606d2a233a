"""The scenario file and the Python script that a tab can download."""

import textwrap

from ...agents.rules import is_built_in
from ...common.errors import InputError
from ...model import SocialLearningModel
from .limits import Limits
from .own_society import SavedView
from .playback import Move, Playback

SCRIPT = '''\
"""Plays again, bit for bit, a run from the belief-samples page."""

import tomllib

from belief_samples.model import SocialLearningModel
from belief_samples.model.scenario import scenario_arguments

SCENARIO = (
{scenario}
)
arguments = scenario_arguments(tomllib.loads(SCENARIO), None)
'''

LEAPS = """\
for stop in [
{stops}
]:
    model.leap(stop - 1)
    model.advance(1)"""

RUN = """
model = SocialLearningModel(**arguments | {rule!r})
{moves}
print(model.rule.name, model.summary())
"""


def scenario(start: SocialLearningModel, view: SavedView, limits: Limits) -> str:
    text = _society(start) + view.comment()
    if len(text.encode()) > limits.scenario_bytes:
        raise InputError(
            f"This scenario would exceed {limits.scenario_bytes / 1e6:g} MB, and could not be "
            "opened again. Give the agents shorter names."
        )
    return text


def _society(start: SocialLearningModel) -> str:
    from ...model.scenario import scenario_text  # slow to import, and most launches save nothing

    return scenario_text(start)


def script(start: SocialLearningModel, playback: Playback) -> str:
    """`start` is the model before its first round."""
    if start.round:
        raise InputError("This run began in your notebook, so the page has no script for it.")
    if start.has_custom_agents or not all(is_built_in(it.model.rule) for it in playback.tracks):
        raise InputError(
            "A script cannot hold your own code. Save the scenario, and play it with "
            "`belief-samples simulate --code`."
        )
    # Names reach the script only through repr, so none can become code.
    lines = [f"    {line!r}" for line in _society(start).splitlines(keepends=True)]
    runs = [
        RUN.format(
            rule={"rule": track.model.rule.name, **track.model.rule_parameters},
            moves="\n".join(_statements(track.moves)),
        )
        for track in playback.tracks
    ]
    return SCRIPT.format(scenario="\n".join(lines)) + "".join(runs)


def _statements(moves: list[Move]) -> list[str]:
    """The page plays one exact round after each leap, to show what the rule made of it."""
    statements: list[str] = []
    stops: list[str] = []
    for position, (kind, value) in enumerate(moves):
        if kind == "leap":
            stops.append(f"{value + 1:_}")
        elif kind == "true_state":
            statements.append(f"model.true_state = {value}")
        else:
            rounds = value - bool(stops)
            leaps_next = position + 1 < len(moves) and moves[position + 1][0] == "leap"
            if stops and (rounds or not leaps_next):
                listed = textwrap.indent(textwrap.fill(", ".join(stops), 92), "    ")
                statements.append(LEAPS.format(stops=listed))
                stops = []
            if rounds:
                statements.append(f"model.advance({rounds:_})")
    return statements
