"""`python -m banditlab`."""

from banditlab.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
