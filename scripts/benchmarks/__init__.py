"""Speed, as ratios measured side by side. `python3 scripts/lab.py bench` runs it."""
