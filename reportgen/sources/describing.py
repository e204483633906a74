"""What the other columns say about the evaluated rows, and about the earlier rows beside them."""

from dataclasses import replace

import numpy as np

from reportgen.config import Config, Slice, slicing_name
from reportgen.labels import canonical
from reportgen.predictions import Cells, Coded, Earlier, Inspected, KeyKind, Predictions, cells_at
from reportgen.stats.arrays import Array

from . import sampling
from .dataset import Division, Rows
from .gaps import take
from .plan import Plan
from .tables.column import Column


class Describer:
    def __init__(self, config: Config, plan: Plan, rows: Rows, division: Division) -> None:
        self._config, self._plan, self._rows, self._division = config, plan, rows, division
        self._evaluated = self._in_table(division.evaluated)
        self._binned: dict[str, None] = {}

    def describe(self, evaluated: Predictions) -> Predictions:
        """`evaluated` holds the labels and predictions of the evaluated rows, to which the rest is added."""
        config, count = self._config, evaluated.design.count
        slicings = {
            slicing_name([part.column for part in parts]): [self._parts(part, count) for part in parts]
            for parts in config.slices
        }
        fairness = {part.column: self._parts(part, count) for part in config.fairness}
        self._require_amounts(self._evaluated)
        columns, earlier = self._compared()
        described = replace(
            evaluated,
            slicings=slicings,
            fairness=fairness,
            binned=list(self._binned),
            ids=self._cells(config.dataset.id, as_labels=True) if config.dataset.id else None,
            places=self._evaluated,
            shown={name: self._cells(name) for name in config.shown_columns},
            columns=columns,
            earlier=earlier,
        )
        if not (time := config.dataset.time):
            return described
        from .dates import read_dates

        return replace(described, time=read_dates(config, time, self._column(time.column), self._evaluated))

    def _column(self, written: str) -> Column:
        return self._rows.columns[self._plan.spelt[written]]

    def _in_table(self, rows: Array | None) -> Array | None:
        """Where some of the used rows are in the table. None is all of them."""
        return rows if self._rows.kept is None else take(self._rows.kept, rows)

    def _parts(self, part: Slice, count: Array | None) -> Coded:
        column = self._column(part.column)
        coded, binned = sampling.read_slice(column, part, self._evaluated, count, self._config.min_slice_rows)
        if binned:
            self._binned[part.column] = None
        return coded

    def _cells(self, written: str, as_labels: bool = False) -> Cells:
        column = self._column(written)

        def cells(rows: list[int]) -> list[str]:
            texts = column.cells(np.array(rows, np.int64))
            return list(map(canonical, texts)) if as_labels else texts

        return cells if self._evaluated is None else cells_at(cells, self._evaluated)

    def _require_amounts(self, rows: Array | None) -> None:
        for mention in self._plan.mentions["amount"]:
            sampling.read_amounts(self._column(mention.name), "amount", rows)

    def _compared(self) -> tuple[dict[str, Inspected], Earlier | None]:
        """The inspected columns and the earlier rows, which are read together so that their terms agree."""
        rows, division = self._rows, self._division
        before = division.training if division.reference is None else division.reference
        if before is None or division.evaluated is None:
            return self._inspected(self._plan.inspected, division.evaluated)[0], None
        self._require_amounts(self._in_table(before))
        both = np.concatenate([before, division.evaluated])
        size = len(before)
        shared = [name for name in self._plan.searched if name in rows.everywhere]
        columns, row_keys = self._inspected(shared, both)
        keys: dict[KeyKind, Array | None] = {"row": row_keys}
        if rows.design.group is not None:
            keys["group"] = rows.design.group[both]
        if (name := self._plan.one("id")) and name in rows.everywhere:
            keys["id"] = take(rows.columns[name].keys()[0], self._in_table(both))
        reference = self._config.reference
        named = reference and (reference.name or reference.value)
        earlier = Earlier(
            name="training" if division.reference is None else named or "reference",
            role="training" if division.reference is None else "reference",
            truth=take(rows.truth, before),
            design=rows.design.take(before),
            columns={name: column._replace(values=column.values[:size]) for name, column in columns.items()},
            keys={
                kind: (values[:size].astype(np.int64), values[size:].astype(np.int64))
                for kind, values in keys.items()
                if values is not None
            },
            trained_on=before is division.training,
            dropped=rows.left_out.dropped_from_reference,
        )
        now = {name: column._replace(values=column.values[size:]) for name, column in columns.items()}
        now |= self._inspected([n for n in self._plan.inspected if n not in shared], division.evaluated)[0]
        return {name: now[name] for name in self._plan.inspected if name in now}, earlier

    def _inspected(self, names: list[str], rows: Array | None) -> tuple[dict[str, Inspected], Array | None]:
        """Those of the columns that are inspected, and a key for each row from all of them."""
        if not names:
            return {}, None
        from .inspection import inspect, row_keys

        count = None if self._rows.design.count is None else take(self._rows.design.count, rows)
        in_table, wanted = self._in_table(rows), set(self._plan.inspected)
        columns, keys = {}, None
        for name in names:
            if reading := inspect(self._rows.columns[name], in_table, count, name == self._plan.one("id")):
                if name in wanted:
                    columns[name] = reading.column
                if reading.identity is not None:
                    keys = row_keys(keys, reading.identity)
        return columns, keys
