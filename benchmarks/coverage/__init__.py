"""How often the 95% intervals cover the truth, and how often the tests fire.

To add a kind of setting, write a module here that defines a `Kind`, and list it below.
"""

from . import (
    changes,
    fairness,
    importance,
    large_groups,
    miscalibration,
    money_and_grades,
    near_perfect,
    ordinary,
    overconfident,
    rare_classes,
    rare_rankings,
    risks,
    thinned,
    tuned,
)

KINDS = [
    ordinary.KIND,
    near_perfect.KIND,
    large_groups.KIND,
    thinned.KIND,
    rare_classes.KIND,
    rare_rankings.KIND,
    overconfident.KIND,
    risks.KIND,
    miscalibration.KIND,
    tuned.KIND,
    money_and_grades.KIND,
    changes.KIND,
    fairness.KIND,
    importance.KIND,
]
