"""What ./gpulab runs for exercises, check, hint, reset, handout, grade and verify."""

import sys

if sys.version_info < (3, 10):  # noqa: UP036
    print("gpulab: error: the exercises need Python 3.10 or later", file=sys.stderr)
    sys.exit(3)

from classroom.command_line import main

sys.exit(main())
