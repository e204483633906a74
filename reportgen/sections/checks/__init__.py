"""What was looked at? Every check has a line, so that silence is never taken for a pass."""
