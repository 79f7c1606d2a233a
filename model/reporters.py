"""The columns that a model reports, and Mesa's DataCollector for them."""

from collections.abc import Sequence
from functools import partial
from itertools import repeat
from typing import Any, NamedTuple

import mesa

from ..agents import LearningAgent
from .mesa_internals import append_row


class Summary(NamedTuple):
    round: int
    mean_belief: float
    min_belief: float
    share_correct: float
    mean_error: float
    bits_sent: float
    leaped: bool
    seed: int
    mean_log_odds: float
    min_log_odds: float


AGENT_COLUMNS = ("node", "belief", "private_belief", "signal", "action")


def summarise(model: Any) -> Summary:
    engine = model.engine
    mean, least, correct, error, mean_log_odds, min_log_odds = engine.measures()
    bits = engine.messages_sent() * engine.prepared.habits.bits(engine.minds.n_states)
    return Summary(
        *(model.round, mean, least, correct, error, bits, engine.leaped, model.seed),
        *(mean_log_odds, min_log_odds),
    )


def _agent_columns(model: Any) -> tuple[Sequence[Any], ...]:
    """AGENT_COLUMNS, each in the order of the nodes, worked out together."""
    memo = model.engine.memo
    if "agent columns" not in memo:
        truth, spread = model.true_state, model.society.likelihoods.spread.tolist()
        signals = zip(model.signals.tolist(), spread, strict=True)
        memo["agent columns"] = (
            model.nodes,
            model.beliefs[:, truth].tolist(),
            model.private_beliefs[:, truth].tolist(),
            [signal if gaussian else int(signal) for signal, gaussian in signals],
            model.actions.tolist(),
        )
    columns: tuple[Sequence[Any], ...] = memo["agent columns"]
    return columns


def _model_value(column: int, model: Any) -> object:
    return summarise(model)[column]


def _agent_value(column: int, agent: Any) -> object:
    is_ours = isinstance(agent, LearningAgent)
    return _agent_columns(agent.model)[column][agent.index] if is_ours else None


STOCK_REPORTERS: dict[str, dict[str, Any]] = {
    "model_reporters": {name: partial(_model_value, k) for k, name in enumerate(Summary._fields)},
    "agent_reporters": {name: partial(_agent_value, k) for k, name in enumerate(AGENT_COLUMNS)},
}


def is_stock(reporter: object) -> bool:
    return isinstance(reporter, partial) and reporter.func in (_model_value, _agent_value)


class Collector(mesa.DataCollector):
    """Mesa's collector with our columns. Users may add reporters to it as to any other."""

    def __init__(self, collect_agents: bool) -> None:
        super().__init__(  # type: ignore[no-untyped-call]
            STOCK_REPORTERS["model_reporters"],
            STOCK_REPORTERS["agent_reporters"] if collect_agents else None,
        )
        self._stock: object = dict(self.model_reporters), dict(self.agent_reporters), {}

    def collect(self, model: Any) -> None:
        """Mesa calls a reporter for every cell, which costs more than a small society's round."""
        reporters = self.model_reporters, self.agent_reporters, self.agenttype_reporters
        is_rearranged = self.agent_reporters and tuple(model.agents) != model.learners
        if reporters != self._stock or is_rearranged:
            super().collect(model)  # type: ignore[no-untyped-call]
            return
        agent_rows = None
        if self.agent_reporters:
            identities = [agent.unique_id for agent in model.learners]
            agent_rows = list(zip(repeat(model.time), identities, *_agent_columns(model)))
        append_row(self, model.time, summarise(model), agent_rows)
