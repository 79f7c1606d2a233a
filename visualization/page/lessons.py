"""The opening set-up and the lessons."""

# The page sets typographic quotes and minus signs.
# ruff: noqa: RUF001

from dataclasses import dataclass, field
from typing import Any, Literal

from .settings import Settings


@dataclass(frozen=True)
class View:
    colouring: Literal["truth", "favourite"] = "truth"
    speed: Literal["slow", "steady", "glide"] = "glide"
    tab: Literal["charts", "sandbox", "agent"] = "charts"
    selected: int | None = None


@dataclass(frozen=True)
class Lesson:
    """`text` sets the scene and must not give away `answer`, which stays hidden until asked for."""

    name: str
    title: str
    text: str
    question: str
    answer: str
    settings: Settings
    view: View = field(default_factory=View)
    variants: dict[str, dict[str, Any]] = field(default_factory=dict)  # label: changed settings
    # What it turns on, which the presenter's view shows largest, and whose figures stand out.
    spotlight: Literal["network", "sum", "slopes", "cost"] = "network"
    watched: tuple[int, ...] = ()
    round: int = 0


def _two_states(network: str, n_agents: int, **changes: Any) -> Settings:
    """Agent 0 is the only expert."""
    chosen = {"n_states": 2, "n_experts": 0, "made_expert": {0: True}} | changes
    return Settings.parse({"network": network, "n_agents": n_agents} | chosen)


OPENING = Lesson(
    "Start",
    "Can a crowd learn from samples alone?",
    "Only the starred experts see any evidence. Each round, every agent says one word, drawn at "
    "random from her belief, and counts the words of those she listens to.",
    "",
    "",
    Settings(),
    View(tab="sandbox"),
)

LESSONS = (
    OPENING,
    Lesson(
        "Together",
        "Alone, or together",
        "There are three states, and each expert can rule out only one of the wrong two. Both "
        "sides see the same signals. On the right, the families also hear each other’s samples.",
        "Nobody here can find the truth alone. Can they find it together?",
        "Yes. Two experts rule out B and two rule out C. The samples carry both findings to "
        "everyone. Alone, an expert stops at 50% and the rest at 33%.",
        Settings(network="florentine", n_experts=4, rule="isolated", versus="belief-samples"),
    ),
    Lesson(
        "One round",
        "One round, slowly",
        "She sees a signal, weighs her private belief against what she has heard, and draws one "
        "sample. Each step shows one of the three, so predict the next.",
        "Agent 1 sometimes says B while she favours A. Is she lying?",
        "No. She says each state as often as she believes it, so her listeners’ counts come to "
        "carry her whole belief, one word at a time.",
        _two_states("grid", 6, self_confidence=0.4, accuracy=0.65, made_expert={1: True}),
        View("favourite", "slow", "agent", selected=1),
        spotlight="sum",
    ),
    Lesson(
        "Herding",
        "The latest sample, or all of them",
        "On the left, agents trust only what they heard last. On the right, they count everything "
        "ever said. The one expert sees the same weak signals on both sides.",
        "The expert keeps seeing evidence for the truth. Can the others change her mind?",
        "On the left they can, for about two seeds in three: an early error spreads faster "
        "than her signals correct it. On the right her private belief is kept apart, and "
        "outweighs any count.",
        Settings(
            network="complete",
            n_agents=5,
            n_states=3,
            n_experts=0,
            made_expert={0: True},
            accuracy=0.55,
            self_confidence=0.15,
            rule="sampled-linear",
            versus="belief-samples",
        ),
    ),
    Lesson(
        "Distance",
        "Far from the expert",
        "Each agent listens to just one other, and keeps some weight for her own useless signals. "
        "Her error falls as a power of time: the slope in the chart.",
        "Self-confidence costs agent 1 a little. What does it cost agent 7?",
        "Nearly everything. We forecast that each edge multiplies the slope by 1 − "
        "self-confidence. After seven edges, 1/128 is left at 0.5, and a fifth is left at 0.2.",
        _two_states("ring", 8, self_confidence=0.5),
        variants={
            "Self-confidence 0.5": {"self_confidence": 0.5},
            "Self-confidence 0.2": {"self_confidence": 0.2},
        },
        spotlight="slopes",
        watched=(1, 7),
    ),
    Lesson(
        "Bridge",
        "Where the theorem fails",
        "The theorem needs a path from everyone to everyone, and someone who can tell each wrong "
        "state from the truth. With the bridge cut, the far side only ever hears its own guesses.",
        "The far side cannot learn. Does it grow sure of something wrong?",
        "No. Self-confidence in a useless signal pulls each agent back towards 50%. With no "
        "expert, the same happens to everyone.",
        _two_states("two-communities", 16, ties=[(7, 8, False), (8, 7, False)]),
        variants={
            "Cut the bridge": {"ties": [(7, 8, False), (8, 7, False)], "made_expert": {0: True}},
            "Remove the expert": {"ties": [], "made_expert": {}},
            "Keep both": {"ties": [], "made_expert": {0: True}},
        },
        watched=(7, 8),
    ),
    Lesson(
        "Cost",
        "A sample, or a whole belief",
        "A sample of two states is one bit, and a whole belief is a 64-bit number. Both sides see "
        "the same signals, and both learn.",
        "Which side will have sent fewer bits by the time it is 90% sure?",
        "Whole beliefs, for at least nine seeds in ten. They cost more a round, but their error "
        "falls exponentially, and that of samples only as a power of time.",
        _two_states("florentine", 15, self_confidence=0.2, versus="linear", made_expert={1: True}),
        spotlight="cost",
    ),
    Lesson(
        "Stubborn",
        "An expert against a stubborn agent",
        "The square agent says the wrong state every round, whatever she hears. Her listeners "
        "cannot tell her from an expert.",
        "What happens to agent 3, in the middle?",
        "She stays undecided, and the others agree with the nearer end. That is our "
        "forecast: the theorem does not cover it. Which new tie would save the most agents?",
        _two_states("line", 7, self_confidence=0.2, made_stubborn={6: 1}),
        watched=(3,),
    ),
    Lesson(
        "Pooling",
        "The same samples, pooled another way",
        "Both sides send one sample a round. On the left, an agent averages what she has counted. "
        "On the right, she gives each state the lowest weight that any source gives it.",
        "The paper’s rule is slow here. Is one sample a round the cause?",
        "It seems not: on the right, all are 99% sure within a million rounds. That rule is "
        "our own idea, and nothing about it is proved. Try it against a stubborn agent.",
        Settings(versus="min-samples"),
    ),
)
