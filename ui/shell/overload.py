"""Says in the log when the server cannot train as fast as its visitors watch."""

import logging
import math

from nn_core.live import Host
from nn_core.live.work.scheduler import SLICES

LATE_SECONDS = 0.2  # past the time by which a slice of training should have begun
LOOKS = 5  # in a row, so that a class which presses one button together is no overload
QUIET_SECONDS = 600

_MORE = "Give it more cores with --cores"
_ADVICE = {
    False: f"{_MORE}, or start it with --train-in-browser, so that each student's browser trains.",
    True: f"Even with --train-in-browser, it trains on tables, for figures, and for browsers that "
    f"cannot start Python. {_MORE}.",
}


class OverloadWatch:
    def __init__(self, host: Host, trains_in_browser: bool) -> None:
        self._host, self._advice = host, _ADVICE[trains_in_browser]
        self._looks, self._warned = 0, -math.inf

    def look(self, now: float) -> None:
        """Call this about once a second, with `time.monotonic()`."""
        is_late = self._host.scheduler.lanes[SLICES].lateness(now) > LATE_SECONDS
        self._looks = self._looks + 1 if is_late else 0
        if self._looks >= LOOKS and now - self._warned >= QUIET_SECONDS:
            self._warned = now
            logging.getLogger("glassnet.server").warning(
                "This server is overloaded, so runs stall and sliders lag. %s", self._advice
            )
