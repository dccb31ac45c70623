"""How long each learner trains, and how far it believes soft votes."""

import math

from ..learning.weights import Noise, Schedule

import os, json
X = json.loads(os.environ.get("X", "{}"))
D = {'rule': 1, 'rp': 0.001, 'promote': 0, 'he': 2, 'htf': 0.2, 'hts': 0.6, 'hif': 0.2, 'utf': 0.2, 'uif': 0.2, 'uis': 0.6, 'dtf': 0.2, 'rk': 0.001, 'ftag': 0.4, 'k3': 1, 'k4': 1, 'k7': 0}


def K(name, default):
    return X.get(name, D.get(name, default))


def schedule(layer: str, words: int, soft: bool) -> Schedule:
    if layer == "head":
        if soft:
            return Schedule(K("he", 3) if words < 300_000 else K("heb", 2), K("hr", 0.04), K("hd", 0.3))
        return Schedule(6, 0.05, 0.25)
    if soft:
        return Schedule(K(layer[0] + "e", 4) if words < 300_000 else 2, K(layer[0] + "r", 0.06), K(layer[0] + "d", 0.3))
    return Schedule(5, 0.1, 0.2)


def noise(layer: str, training: bool) -> Noise:
    key = layer[0] + ("t" if training else "i")
    return Noise(float(K(key + "f", 0.05)), float(K(key + "s", 1.0)))
