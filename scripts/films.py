"""Record the presets with filters for the published site: `python -m scripts.films [PRESET...]`.

All three take about twelve minutes. Run it when one of them changes, or what a frame holds does.
"""

import math
import sys
from pathlib import Path

from nn_core.config import Config
from nn_core.config.presets import PRESETS
from nn_core.live.address.recipe import Recipe
from nn_core.live.running.live_run import LiveRun
from nn_core.live.running.pretrained import FILMED, Film, save_film, save_layers
from nn_core.live.views.train.layers import statistics
from nn_core.live.work.scheduler import BULK
from nn_core.publishing.blocking import wait_for
from nn_core.publishing.in_browser import lone_host


async def shoot(config: Config, path: Path) -> None:
    live = await LiveRun.open(lone_host(), "", Recipe(config), BULK)
    while not live.done:
        await live.reach(math.inf, BULK)
    frames = await live.pictured(0, live.count, BULK, math.inf)
    save_film(Film(live.run, [frame.arrays for frame in frames], live.verdict), path)
    while len(records := await statistics(live, live.count)) < live.count:
        pass
    save_layers(config, records)


if __name__ == "__main__":
    for config in [PRESETS[name] for name in sys.argv[1:]] or FILMED:
        wait_for(shoot(config, FILMED[config]))
