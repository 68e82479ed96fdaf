"""Set-up, the site build and the benchmarks. Start at `lab.py`."""
