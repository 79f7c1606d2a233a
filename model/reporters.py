"""The columns that a model reports, and Mesa's DataCollector for them."""

from functools import partial
from itertools import repeat
from typing import TYPE_CHECKING, Any, NamedTuple

import mesa

if TYPE_CHECKING:
    from .social_learning import SocialLearningModel


class Summary(NamedTuple):
    round: int
    mean_belief: float
    min_belief: float
    share_correct: float
    mean_error: float
    bits_sent: float
    leaped: bool
    seed: int


AGENT_COLUMNS = ("node", "belief", "private_belief", "signal", "action")


class Collector(mesa.DataCollector):
    """Works our columns out together, once a row. Users may add reporters as to any other."""

    def __init__(self, collect_agents: bool) -> None:
        super().__init__(  # type: ignore[no-untyped-call]
            model_reporters={name: partial(self._model_value, name) for name in Summary._fields},
            agent_reporters=(
                {name: partial(self._agent_value, name) for name in AGENT_COLUMNS}
                if collect_agents
                else None
            ),
        )
        self._summary: dict[str, Any] = {}
        self._agent_columns: dict[str, list[Any]] = {}

    def collect(self, model: "SocialLearningModel") -> None:
        self._summary = model.summary()
        if self.agent_reporters:
            truth, spread = model.true_state, model.society.likelihoods.spread.tolist()
            self._agent_columns = {
                "node": list(model.nodes),
                "belief": model.beliefs[:, truth].tolist(),
                "private_belief": model.private_beliefs[:, truth].tolist(),
                "signal": [
                    signal if gaussian else int(signal)
                    for signal, gaussian in zip(model.signals.tolist(), spread, strict=True)
                ],
                "action": model.actions.tolist(),
            }
        super().collect(model)  # type: ignore[no-untyped-call]

    def _record_agents(self, model: "SocialLearningModel") -> Any:
        """Mesa's rows, without its call for every cell, unless the user has added a column."""
        if tuple(self.agent_reporters) != AGENT_COLUMNS:
            return super()._record_agents(model)  # type: ignore[no-untyped-call]
        identities = [agent.unique_id for agent in model.agents]
        return zip(repeat(model.time), identities, *self._agent_columns.values())

    def _model_value(self, name: str, model: object) -> object:
        return self._summary[name]

    def _agent_value(self, name: str, agent: Any) -> object:
        return self._agent_columns[name][agent.index]
