"""This course's own Python. All of it is published, with the site and inside the notebooks."""

from pathlib import Path

DATA = Path(__file__).parents[1] / "data"
