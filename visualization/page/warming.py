"""What the page compiles before it opens, so that no control has to wait."""

from ...model import SocialLearningModel
from ...model.first_launch import compile_built_ins
from ...theory import exponents
from ...theory.walk_solver import BAND


def warm_up() -> None:
    compile_built_ins()
    # The forecast of a large society has compiled code of its own.
    exponents(SocialLearningModel("ring", BAND + 1, rng=0).society)
