#!/usr/bin/env bash
# usage: python_with.sh PACKAGE PROGRAM.py
#
# Runs the program with the first python3 on the PATH that has the package. A system's packages serve only its own
# Python, which need not come first. If none has it, the first runs the program, which then says what is missing.
set -euo pipefail
while IFS= read -r -u 3 python; do
  if "$python" -c "import $1" 2>/dev/null; then exec "$python" -B "$2"; fi
done 3< <(type -aP python3)
exec python3 -B "$2"
