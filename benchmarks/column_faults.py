"""How often `drift`, `overlap` and `possible_leak` fire on sound data, and name a fault that was planted.

python -m benchmarks.column_faults [--draws N] [--rows N]
"""

import argparse
from collections import Counter
from itertools import product

import numpy as np
import pandas as pd

from reportgen.config import load_config
from reportgen.evaluation.review import Review
from reportgen.sections.columns.measure import measure
from reportgen.sections.stability.changes import against_reference
from reportgen.sources import load_predictions
from reportgen.stats.arrays import sigmoid

CODES = ("drift", "overlap", "possible_leak")
SOUND = (
    "plain",
    "rare",
    "weights",
    "groups",
    "few groups",
    "discrete",
    "rare, discrete",
    "strong",
    "classes",
)


def sample(setting, rows, random, start=0):
    """Six columns that correlate at 0.6, one of them often empty, and two of categories with a long tail."""
    group = np.arange(rows) // {"groups": 5, "few groups": rows // 12}.get(setting, 1)

    def noise(columns):
        return (random.normal(size=(rows, columns)) + random.normal(size=(rows, columns))[group]) / np.sqrt(2)

    numbers = np.sqrt(0.6) * noise(1) + np.sqrt(0.4) * noise(6)
    if "discrete" in setting:
        numbers = np.rint(1.5 * numbers)
    frame = pd.DataFrame(numbers, columns=list("abcdef"))
    frame["f"] = frame.f.mask(noise(1)[:, 0] > 0.8)
    frame["kind"] = np.array(["north", "south", "east"])[np.digitize(numbers[:, 1], [-0.5, 0.7])]
    if "discrete" not in setting:
        frame["shop"] = [f"shop {k}" for k in np.minimum(random.zipf(1.5, rows), 400)[group]]
    signal = 4 * frame.a if setting == "strong" else frame.a + 0.5 * frame.b
    frame["p"] = sigmoid(signal.to_numpy() - (4.5 if "rare" in setting else 0.7))
    frame["y"] = (random.random(rows) < frame.p).astype(int)
    if setting == "classes":
        frame["y"], frame["p"] = (np.digitize(signal + random.logistic(size=rows), [-1, 1]) for _ in range(2))
    if "groups" in setting:
        frame["group"] = start + group
    if setting == "weights":
        frame["weight"] = random.lognormal(0, 0.7, rows)
    return frame


def loud(setting, now, then):
    """The columns of each alarm or caution, by its code."""
    roles = {role: role for role in ("group", "weight") if role in now}
    model = {"prediction" if setting == "classes" else "score": "p"}
    config = load_config({"dataset": {"target": "y", **roles}, "model": model, "inspect": "all"})
    review = Review(config, load_predictions(config, now, False, then))
    against_reference(review)
    measure(review)
    return {c.code: a.columns for (c, _), a in review.answers.items() if a.severity in ("alarm", "caution")}


def faults(now, then, random):
    """Each fault's name, its code, its column and the evaluated rows that have it."""
    rows, y, u = len(now), now.y.to_numpy(), random.random(len(now))
    classes = int(y.max()) + 1
    yield "shift by 0.5 SD", "drift", "d", now.assign(d=now.d + 0.5)
    yield "twice the spread", "drift", "d", now.assign(d=2 * now.d)
    yield "30% gone empty", "drift", "d", now.assign(d=now.d.mask(u < 0.3))
    yield "10% in a new category", "drift", "kind", now.assign(kind=now.kind.mask(u < 0.1, "west"))
    copied = then.iloc[: rows // 20].assign(
        **({"group": now.group.iloc[: rows // 20]} if "group" in now else {})
    )
    yield "5% copied", "overlap", None, pd.concat([copied, now.iloc[rows // 20 :]])
    yield "label plus noise of 0.25", "possible_leak", "x", now.assign(x=y + random.normal(0, 0.25, rows))
    yield "label, 3% changed", "possible_leak", "x", now.assign(x=(y + (u < 0.03)) % classes)
    filled = (y == 1) & (u < 0.95)
    yield "filled for 95% of a class", "possible_leak", "x", now.assign(x=now.e.where(filled))


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--draws", type=int, default=200, help="of each sound setting; a tenth for faults")
    parser.add_argument("--rows", type=int, action="append")
    options, random = parser.parse_args(), np.random.default_rng(0)
    for rows in options.rows or (200, 1000, 5000):
        alarms, named, planted = Counter(), Counter(), Counter()
        for setting, draw in product(SOUND, range(options.draws)):
            now, then = sample(setting, rows, random), sample(setting, rows, random, rows)
            alarms.update((code, setting) for code in loud(setting, now, then) if code in CODES)
            if draw % 10 == 0 and setting in ("plain", "weights", "groups", "classes"):
                for name, code, column, faulty in faults(now, then, random):
                    columns = loud(setting, faulty, then).get(code)
                    planted[name] += 1
                    named[name] += columns is not None and (column is None or column in columns)
        print(f"{rows:,} rows; false alarms in {len(SOUND) * options.draws:,} reports: {dict(alarms)}")
        print(*(f"  {name}: {named[name]} of {planted[name]}" for name in planted), sep="\n", flush=True)


if __name__ == "__main__":
    main()
