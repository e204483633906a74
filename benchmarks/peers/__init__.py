"""One script per peer: `python -m benchmarks.peers.NAME CSV HTML`, in that peer's environment."""
