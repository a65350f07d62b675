"""A student's file of parts, for the tests of the commands, the server and the exports."""

from nn_core.own.files import evaluated, install
from nn_core.own.functions import Source

PARTS_FILE = '''\
import glassnet
import numpy as np

WAVE = 1.0


@glassnet.activation
def bent(sums):
    """A line with a ripple in it."""
    return sums + WAVE * np.sin(sums), 1 + WAVE * np.cos(sums)  # the outputs, then the slopes


@glassnet.loss
def smooth(scores, targets):
    errors = scores - targets
    return np.sqrt(1 + errors**2).sum() / len(scores), errors / np.sqrt(1 + errors**2) / len(scores)


@glassnet.optimizer
def signs(gradient, memory, step):
    return 0.05 * np.sign(gradient), memory
'''
WRONG_SLOPE = PARTS_FILE.replace("1 + WAVE * np.cos(sums)", "-1 - WAVE * np.cos(sums)")
OWN = {"activation": "bent", "loss": "smooth", "optimizer": "signs"}


def define(text=PARTS_FILE):
    code = evaluated(Source("my.py", text))
    install(code)
    return code
