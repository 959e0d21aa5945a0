"""The study's server under load, on loopback, and the report for a thousand simulated participants."""

import random
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

from annotator.study.design import default_items
from annotator.study.responses import write_items, write_responses
from annotator.workflows.studies.report_page import report_html
from annotator.workflows.studies.reporting import Options, make_report
from annotator.workspace.store import Workspace
from annotator.workspace.studies import Studies
from benchmarks.support import seconds
from tests.support.study import Client, simulated, study_server

PARTICIPANTS, AT_ONCE, REPORTED = 200, 50, 1000
# People take several seconds over a sentence. These simulated ones are far quicker.
PAUSE_SECONDS = (0.5, 1.5)


def take_part(port: int, name: str, pause: tuple[float, float]) -> tuple[list[str], list[float]]:
    """The markers chosen, and the time from sending each to having the next page."""
    chance = random.Random(name)
    time.sleep(chance.uniform(0, pause[1]))
    client = Client(port, f"?participant={name}").begin()
    markers, times = [], []
    while client.ticket:
        time.sleep(chance.uniform(*pause))
        markers.append(chance.choice(client.markers))
        times.append(seconds(lambda: client.answer(markers[-1])))
    return markers, times


def load(folder: Path, pause: tuple[float, float]) -> None:
    names = [f"simulated-{number}" for number in range(PARTICIPANTS)]
    with study_server(folder) as server:
        alone = take_part(server.port, "first", pause)[1]
        with ThreadPoolExecutor(AT_ONCE) as pool:
            results = list(pool.map(lambda name: take_part(server.port, name, pause), names))
        alone += take_part(server.port, "last", pause)[1]
    studies = Studies(Workspace(folder).database)
    stored = {
        each.platform_id: [r.marker for r in each.responses]
        for each in studies.participants(studies.all()[0])
    }
    intact = sum(stored.get(name) == markers for name, (markers, _) in zip(names, results, strict=True))
    print(
        f"With pauses of {pause[0]} to {pause[1]} s: {sum(len(stored[name]) for name in names):,} answers stored"
    )
    print(f"  {intact} of {PARTICIPANTS} participants have exactly the answers that they sent")
    lone, loaded = (
        1000 * np.percentile(each, [50, 95]) for each in (alone, [t for _, own in results for t in own])
    )
    print(
        f"  median and 95th percentile: {lone.round(1)} ms alone, {loaded.round(1)} ms with {AT_ONCE} at once"
    )
    print(f"  the 95th percentile is {loaded[1] / lone[1]:.1f} times a lone participant's")


def report(folder: Path) -> None:
    items = default_items()
    people = simulated(items, REPORTED)
    (folder / "items.csv").write_bytes(write_items(items))
    (folder / "responses.csv").write_bytes(write_responses(people, items))
    command = [
        sys.executable,
        "-m",
        "annotator",
        "study",
        "report",
        "--items=items.csv",
        "--responses=responses.csv",
    ]
    whole = seconds(lambda: subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL))
    make_report("", "", items, [], Options())
    again = seconds(lambda: report_html(make_report("", "", items, people, Options())))
    print(f"The report for {REPORTED:,}: {whole:.1f} s as a command, {again:.1f} s with the model loaded")


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        report(Path(name))
        load(Path(name) / "paced", PAUSE_SECONDS)
        load(Path(name) / "flat-out", (0, 0))


if __name__ == "__main__":
    main()
