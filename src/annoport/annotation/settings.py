"""How long each learner trains, how far it believes soft votes, and how its confidence is scaled.

`soft` evidence comes from projection or from a draft. It is learned for fewer epochs and with more dropout, since a
learner that can memorize it cannot correct it.
"""

from ..corpus.layers import ARGUMENTS, ENTITIES
from ..learning.weights import Noise, Prior, Schedule

_GOLD = {"head": Schedule(3, 0.045, 0.1), "": Schedule(5, 0.1, 0.2)}
_SOFT = {"head": Schedule(2, 0.04, 0.3), "upos": Schedule(4, 0.06, 0.3), "": Schedule(6, 0.06, 0.3)}
_MOST_SOFT_EXAMPLES = {"head": 1_000_000, "": 2_000_000}
_LONG_TEXT = 100_000
_FEWEST_EXAMPLES = 15_000  # For each epoch of the schedule; a smaller corpus gets up to twice the epochs.

# In training, and in decoding.
_NOISE = {
    "upos": (Noise(0.2, 1.0), Noise(0.2, 0.6)),
    "head": (Noise(0.2, 0.5), Noise(0.2, 1.0)),
    "deprel": (Noise(0.15, 1.0), Noise(0.05, 1.0)),
    ENTITIES: (Noise(0.03, 1.0), Noise(0.02, 1.0)),
    ARGUMENTS: (Noise(0.1, 1.0), Noise(0.1, 1.0)),
    "": (Noise(0.05, 1.0), Noise(0.05, 1.0)),
}

ARGUMENT_PRIOR = Prior(1.0, 0)

# For gold and for soft evidence. `scripts/fit_calibration.py` fits these.
_CALIBRATION = {
    "upos": ([0.13, 0.99], [-0.13, 0.43]),
    "head": ([-0.22, 0.91], [-1.19, 0.45]),
    "deprel": ([-0.58, 0.57, 0.39], [-1.27, 0.39, 0.13]),
}


def schedule(layer: str, words: int, soft: bool) -> Schedule:
    table = _SOFT if soft else _GOLD
    usual = table.get(layer, table[""])
    epochs = usual.epochs * min(max(_FEWEST_EXAMPLES / words, 1), 2)
    if not soft:
        return usual._replace(epochs=round(epochs))
    epochs = min(epochs, _MOST_SOFT_EXAMPLES.get(layer, _MOST_SOFT_EXAMPLES[""]) / words)
    # A long text repeats itself, so its model must be pressed harder to generalize.
    dropout = 0.45 if layer == "upos" and words > _LONG_TEXT else usual.dropout
    return Schedule(max(round(epochs), 1), usual.rate, dropout)


def disguise(words: int, soft: bool) -> float:
    """In training, a word seen `n` times poses as unseen with probability `disguise / (disguise + n)`."""
    return 4.0 if soft and words > _LONG_TEXT else 0.7


def noise(layer: str, training: bool) -> Noise:
    return _NOISE.get(layer, _NOISE[""])[not training]


def calibration(layer: str, soft: bool) -> list[float]:
    return _CALIBRATION[layer][soft]
