"""Brings the manual's figures into line with records/; docs/figures.md says how to use it."""

import sys
from pathlib import Path

# It shares the report's way with numbers and plots, and the classroom's errors.
sys.path += [str(Path(__file__).resolve().parents[1] / tool) for tool in ("classroom", "report")]

from figures.command_line import main

sys.exit(main())
