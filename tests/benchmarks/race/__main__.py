"""Build one course with five publishers, and compare the times of the builds that are right.

Run `python tests/benchmarks/race` with a Python that has all of them, and Quarto on the PATH.
The manual's page on speed gives the commands that install them.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from itertools import zip_longest
from pathlib import Path
from statistics import median

import course
from entrants import ENTRANTS
from judge import Judge, save

OURS = "coursepress"


def timed(entrant, folder, state, with_pdf):
    save(folder, entrant.files(state))
    start = time.perf_counter()
    for command in entrant.pdf_commands if with_pdf else entrant.commands:
        settings = os.environ | entrant.environment
        done = subprocess.run(command.split(), cwd=folder, env=settings, capture_output=True)
        if done.returncode:
            sys.exit(f"{command} failed:\n{done.stderr.decode()[-2000:]}")
    return time.perf_counter() - start


def heat(name, size, seed, pdf):
    """Yield the tool's name with each scenario, its seconds, and what was wrong with its site."""
    entrant, states = ENTRANTS[name], list(course.states(size, seed))
    series = [(states, False)]
    if pdf and entrant.pdf:
        series.append(([("cold with PDFs", states[0][1])], True))
    for scenarios, with_pdf in series:
        with tempfile.TemporaryDirectory() as folder:
            judge = Judge(entrant, Path(folder))
            for scenario, state in scenarios:
                seconds = timed(entrant, Path(folder), state, with_pdf)
                yield name, scenario, seconds, judge.objection(state, with_pdf)


def rounds(options):
    """The tools take turns at each scenario, so that a slow spell of the machine meets them all."""
    for _ in range(options.repeat):
        heats = [heat(name, options.lessons, options.seed, options.pdf) for name in options.tools]
        for results in zip_longest(*heats):
            yield from filter(None, results)  # only some tools have a scenario with PDFs


def report(times, wrong, names):
    print(f"| Seconds | {' | '.join(names)} | Best peer ÷ ours |\n|---|{'--:|' * (len(names) + 1)}")
    for scenario, runs in times.items():
        right = {name: median(runs[name]) for name in runs if (scenario, name) not in wrong}
        row = [f"{right[x]:.2f}" if x in right else "wrong" if x in runs else "" for x in names]
        leads = [
            median(theirs / ours for theirs, ours in zip(runs[peer], runs[OURS], strict=True))
            for peer in right
            if peer != OURS and OURS in right
        ]
        lead = f"{min(leads):.2f}" if leads else ""
        print(f"| {' | '.join([scenario, *row, lead])} |")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tools", nargs="+", choices=ENTRANTS, default=[*ENTRANTS])
    parser.add_argument("--lessons", type=int, default=6, choices=range(2, 200), metavar="N")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--repeat", type=int, default=1, help="give the median of so many")
    parser.add_argument("--pdf", action="store_true", help="add a cold build with PDFs")
    options = parser.parse_args()
    os.environ["PATH"] = f"{Path(sys.executable).parent}:{os.environ['PATH']}"
    os.environ["QUARTO_PYTHON"] = sys.executable
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)

    for name in options.tools:  # so that nobody pays for a first start
        with tempfile.TemporaryDirectory() as folder:
            timed(ENTRANTS[name], Path(folder), course.first_state(1, -1), with_pdf=False)
    times, wrong = defaultdict(lambda: defaultdict(list)), set()
    for name, scenario, seconds, objection in rounds(options):
        print(f"{name}, {scenario}: {seconds:.2f} s {objection or ''}", file=sys.stderr)
        times[scenario][name].append(seconds)
        wrong |= {(scenario, name)} if objection else set()
    report(times, wrong, options.tools)


main()
