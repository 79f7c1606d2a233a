"""Mesa's side of a checkpoint: steps, generators, collected rows and subclasses' attributes."""

from typing import TYPE_CHECKING, Any

from ...agents import LearningAgent

if TYPE_CHECKING:
    from ..social_learning import SocialLearningModel

_COLLECTED = ("model_vars", "_collection_steps", "_agent_records", "tables")
_STOCK_AGENT_ATTRIBUTES = {"model", "index", "unique_id"}


def custom_classes(model: "SocialLearningModel") -> dict[str, list[int]]:
    """{name of a subclass: the positions of its agents}"""
    return {
        kind.__name__: [agent.index for agent in agents]
        for kind, agents in model._agents_by_type.items()
        if kind is not LearningAgent and issubclass(kind, LearningAgent)
    }


def take_record(model: "SocialLearningModel") -> dict[str, Any]:
    return {
        "steps": model.steps,
        "time": model.time,
        "running": model.running,
        "rng": model.rng.bit_generator.state,
        "random": model.random.getstate(),
        "collected": {name.lstrip("_"): getattr(model.datacollector, name) for name in _COLLECTED},
        "model": {
            name: value for name, value in vars(model).items() if name not in model.stock_attributes
        },
        "agents": {
            agent.index: own
            for agent in model._all_agents
            if isinstance(agent, LearningAgent) and (own := _own_attributes(agent))
        },
    }


def restore_record(model: "SocialLearningModel", record: dict[str, Any]) -> None:
    model.steps, model.time, model.running = record["steps"], record["time"], record["running"]
    # Mesa has the next step scheduled for time 1. Resuming moves it to one after now.
    model._default_schedule.pause()
    model._default_schedule.resume()
    model.rng.bit_generator.state = record["rng"]
    model.random.setstate(record["random"])
    for name in _COLLECTED:
        setattr(model.datacollector, name, record["collected"][name.lstrip("_")])
    vars(model).update(record["model"])
    for index, agent in enumerate(model.agents if record["agents"] else ()):
        vars(agent).update(record["agents"].get(index, {}))


def _own_attributes(agent: LearningAgent) -> dict[str, Any]:
    return {
        name: value
        for name, value in vars(agent).items()
        if name not in _STOCK_AGENT_ATTRIBUTES and (name, value is None) != ("pos", True)
    }
