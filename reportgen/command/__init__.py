"""The `reportgen` command: its options, its terminal output, its worker processes, `init` and `site`."""
