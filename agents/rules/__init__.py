"""The built-in rules, a file each. B_i(x) is Bayes' update of belief x on agent i's new signal."""

from ...common.errors import InputError
from ...common.words import suggest
from ..rule import Rule
from . import (
    adaptive,
    belief_samples,
    degroot,
    isolated,
    linear,
    log_linear,
    majority,
    min_samples,
    minimum,
    sampled_linear,
)

_BUILT_IN: tuple[Rule, ...] = tuple(
    module.RULE
    for module in (
        belief_samples,
        linear,
        sampled_linear,
        log_linear,
        adaptive,
        minimum,
        degroot,
        isolated,
        min_samples,
        majority,
    )
)
RULES = {rule.name: rule for rule in _BUILT_IN}


def is_built_in(rule: Rule) -> bool:
    return rule in _BUILT_IN


def find_rule(rule: object) -> Rule:
    if isinstance(rule, Rule):
        return rule
    if isinstance(rule, str) and rule in RULES:
        return RULES[rule]
    raise InputError(
        f"rule {rule!r} is unknown.{suggest(rule, RULES)} "
        f"Choose from {', '.join(RULES)}, or pass a Rule of your own."
    )
