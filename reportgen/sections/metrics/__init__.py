"""How often is it right, in each sense?"""

from reportgen.checks import Check

LEAK = Check[str]("possible_leak", "Is the result short of suspiciously perfect?", "metrics", 20)
