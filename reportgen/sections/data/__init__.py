"""What was it measured on, and can those rows bear the figures?"""

from reportgen.checks import Check

ROWS_DROPPED = Check[int]("rows_dropped", "Was every {row} used?", "data", 90)
TOO_FEW_EVENTS = Check[list[str]]("few_events", "Has every class enough {rows}?", "data", 60)
