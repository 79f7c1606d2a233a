"""The scenario file and the Python script that a tab can download."""

import textwrap

from ...common.errors import InputError
from ...model import SocialLearningModel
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

RUN = """
model = SocialLearningModel(**arguments | {{"rule": {rule!r}}})
{moves}
print(model.rule.name, model.summary())
"""


def scenario(start: SocialLearningModel) -> str:
    from ...model.scenario import scenario_text  # slow to import, and most launches save nothing

    return scenario_text(start)


def script(start: SocialLearningModel, playback: Playback) -> str:
    """`start` is the model before its first round."""
    if start.round:
        raise InputError(
            "This model came from your notebook in mid-run, so only it has the script."
        )
    # Names reach the script only through repr, so none can become code.
    lines = [f"    {line!r}" for line in scenario(start).splitlines(keepends=True)]
    runs = [
        RUN.format(rule=track.model.rule.name, moves="\n".join(_statements(track.moves)))
        for track in playback.tracks
    ]
    return SCRIPT.format(scenario="\n".join(lines)) + "".join(runs)


def _statements(moves: list[Move]) -> list[str]:
    statements, leaps = [], []
    for position, (kind, value) in enumerate(moves, 1):
        if kind == "advance":
            statements.append(f"model.advance({value:_})")
        elif kind == "true_state":
            statements.append(f"model.true_state = {value}")
        else:
            leaps.append(f"{value:_}")
            if position == len(moves) or moves[position][0] != "leap":
                stops = textwrap.indent(textwrap.fill(", ".join(leaps), 92), "    ")
                statements.append(f"for stop in [\n{stops}\n]:\n    model.leap(stop)")
                leaps = []
    return statements
