"""The findings for which the summary has no room."""
