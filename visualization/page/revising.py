"""Changing some settings: whatever is still valid is kept, and whatever is not is named."""

import dataclasses
from typing import Any

from ...agents import Rule
from ...agents.prepared_rule import prepare
from ...agents.rules import find_rule
from ...common.errors import InputError
from ...common.words import counted, some_of
from ...model import Society
from ...model.honouring import check_rule
from ...model.society.options import OPTIONS
from .building import Builder
from .editing import check_edits, experts
from .scene import rule_title
from .settings import Settings

type Cleared = dict[str, int]  # how many of each kind of edit


def revise(settings: Settings, changes: dict[str, Any], builder: Builder) -> tuple[Settings, str]:
    """The new settings, and a sentence on what had to go."""
    wanted = settings.changed(**changes)
    before = builder.unedited(settings)
    check_edits(before, wanted)
    # The box of a network with a size of its own shows that size.
    if "network" in changes and "n_agents" not in changes:
        wanted = wanted.changed(n_agents=before.n_agents)
    if "network" in changes and wanted.n_states is None:
        wanted = wanted.changed(n_states=before.n_states)
    after = builder.unedited(wanted.changed(n_experts=None, true_state=0))
    notes = []
    if wanted.true_state >= after.n_states:
        wanted = wanted.changed(true_state=0)
        notes.append(f"The true state is now {after.states[0]}.")
    if "n_experts" not in changes and (wanted.n_experts or 0) > after.n_agents:
        wanted = wanted.changed(n_experts=after.n_agents)
        notes.append(f"There is room for only {counted(after.n_agents, 'expert')}.")
    wanted, cleared = _carry_edits(wanted, before, after, is_edit="ties" in changes)
    if changes.get("n_experts") is not None:
        wanted, cleared["chosen expert"] = _with_experts_in_all(wanted, builder)
    if changes.keys() & {"rule", "versus"}:
        for name, rule in _refused_options(wanted, after, builder).items():
            wanted = wanted.changed(**{name: OPTIONS[name].default})
            notes.append(f"Cleared {name}, which the rule {rule_title(rule)} cannot use.")
    if gone := [counted(count, kind) for kind, count in cleared.items() if count]:
        notes.append(f"No longer valid, so cleared: {some_of(gone, show=str)}.")
    return wanted, " ".join(notes)


def _refused_options(settings: Settings, society: Society, builder: Builder) -> dict[str, Rule]:
    refused = {}
    for name, values in society.options.items():
        for rule in (find_rule(builder.rules.get(it, it)) for it in settings.rules):
            try:
                check_rule(prepare(rule), dataclasses.replace(society, options={name: values}))
            except InputError:
                refused[name] = rule
    return refused


def _carry_edits(
    settings: Settings, before: Society, after: Society, is_edit: bool
) -> tuple[Settings, Cleared]:
    """An edit follows its agents by name. One that leaves a tie as it would be is no edit."""
    edited = {*settings.made_expert, *settings.made_stubborn}
    edited |= {end for *ends, _ in settings.ties for end in ends}
    position = {str(node): i for i, node in enumerate(after.nodes)} if edited else {}
    moved = {i: position[name] for i in edited if (name := str(before.nodes[i])) in position}
    ties, lost = [], set()
    for (i, j), exists in {(i, j): exists for i, j, exists in settings.ties}.items():
        if (
            i in moved
            and j in moved
            and exists != (after.network.adjacency[moved[i], moved[j]] > 0)
        ):
            ties.append((moved[i], moved[j], exists))
        elif not is_edit:
            lost.add((frozenset((i, j)), exists))
    made_expert = {moved[i]: it for i, it in settings.made_expert.items() if i in moved}
    made_stubborn = {
        moved[i]: state
        for i, state in settings.made_stubborn.items()
        if i in moved and state < after.n_states
    }
    events = [flip for flip in settings.events if flip.true_state < after.n_states]
    cleared = {
        "cut": sum(not exists for _, exists in lost),
        "added tie": sum(exists for _, exists in lost),
        "chosen expert": len(settings.made_expert) - len(made_expert),
        "stubborn agent": len(settings.made_stubborn) - len(made_stubborn),
        "flip": len(settings.events) - len(events),
    }
    kept = {"made_expert": made_expert, "made_stubborn": made_stubborn, "events": events}
    return settings.changed(ties=ties, **kept), cleared


def _with_experts_in_all(settings: Settings, builder: Builder) -> tuple[Settings, int]:
    """The sandbox's count includes the chosen experts, so the model places only the rest."""
    total = settings.n_experts or 0
    n_agents = builder.unedited(settings).n_agents
    chosen = [i for i, is_expert in settings.made_expert.items() if is_expert]
    barred = [i for i, is_expert in settings.made_expert.items() if not is_expert]
    made = dict.fromkeys(chosen[:total], True) | dict.fromkeys(barred[: n_agents - total], False)
    placed, missing = 0, total - sum(made.values())
    while missing:  # the model may place one on an agent whom the user has already decided on
        placed += missing
        is_expert = experts(builder.unedited(settings.changed(n_experts=placed)))
        is_expert[list(made)] = list(made.values())
        missing = total - int(is_expert.sum())
    cleared = len(settings.made_expert) - len(made)
    return settings.changed(n_experts=placed, made_expert=made), cleared
