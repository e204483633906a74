"""Reading each column's facts, with the readers that a run uses."""

from collections import Counter
from contextlib import suppress

import numpy as np

from reportgen import limits
from reportgen.config import Config
from reportgen.errors import ReportgenError
from reportgen.labels import as_number
from reportgen.sources.list_like import written_list
from reportgen.sources.tables.column import Column
from reportgen.sources.tables.table import Table
from reportgen.sources.tags import Tags
from reportgen.stats.arrays import Array

from . import names
from .facts import Facts, key_of, of_family

_SAMPLE_ROWS = 20_000


def read_facts(config: Config, table: Table) -> list[Facts]:
    header = table.ordinary_columns
    if not header:
        raise ReportgenError(f"{table.name}: no column has a name. Give the table a header.")
    read = table.read(header, numeric=set(header))
    rows = len(read[header[0]])
    sample = np.random.default_rng(0).choice(rows, min(rows, _SAMPLE_ROWS), replace=False)
    found = {name: _single_values(column, sample) for name, column in read.items()}
    # Read as numbers, classes such as 007 have lost their zeros.
    if codes := [name for name, facts in found.items() if facts.numeric and facts.repeats]:
        found |= {name: _single_values(column, sample) for name, column in table.read(codes, ()).items()}
    for name, column in read.items():
        if column.holds_lists or found[name].tags:
            with suppress(ReportgenError):  # lists of anything else are of no use
                found[name] = _tags(config, column, found[name]) or _scores(table, name, sample)
    return list(found.values())


def _single_values(column: Column, sample: Array) -> Facts:
    facts = Facts(column.name, np.full(len(sample), np.nan), np.full(len(sample), "", object), len(column))
    with suppress(ReportgenError):  # lists and records are neither numbers nor labels
        values, text = column.numbers_or_text(percent=True)
        finite, bad = values[np.isfinite(values)], 0 if text is None else int(text.sum())
        if len(finite) > bad:  # a bad cell does not make it a column of text
            facts.numeric, facts.fractional = True, bool((finite != finite.round()).any())
            facts.values, facts.low, facts.high = values[sample], float(finite.min()), float(finite.max())
            facts.gaps = int(np.isnan(values).sum()) - bad
        if facts.says(names.ID):
            distinct = len(np.unique(finite) if facts.numeric else column.keys()[1])
            facts.shared_id = 1 < distinct < facts.rows - facts.gaps
        cells = list(filter(None, map(str.strip, column.cells(sample[:10] if facts.numeric else sample))))
        facts.start = cells[:30]
        if not facts.numeric and (found := written_list(sorted(set(cells[:1000])))):
            facts.tags = found[1]
        different = np.unique(facts.values) if facts.numeric else set(cells)
        if len(different) <= (20 if facts.fractional else limits.CLASSES):
            coded = column.labels()
            facts.gaps, *uses = np.bincount(coded.codes.astype(int) + 1).tolist()
            facts.count(+Counter(dict(zip(coded.names, uses))))
            facts.cells = np.array([*map(key_of, coded.names), ""], object)[coded.codes[sample]]
    return facts


def _tags(config: Config, column: Column, facts: Facts) -> Facts | None:
    """None unless the lists hold labels."""
    dataset = config.dataset.model_copy(update={"tags": facts.tags == "true" or facts.tags.strip('"')})
    with suppress(ReportgenError):
        labels = Tags(config.model_copy(update={"dataset": dataset}), column).names
        if not any((as_number(label) or 0) % 1 for label in labels):
            facts.multilabel, facts.gaps = True, 0
            facts.count(Counter(labels))
            return facts
    return None


def _scores(table: Table, name: str, sample: Array) -> Facts:
    header, labels = table.spread(name)
    members = [_single_values(column, sample) for column in table.read(header, header).values()]
    return of_family(name, dict(zip(labels or map(str, range(len(header))), members)))
