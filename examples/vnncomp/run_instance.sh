#!/bin/sh
# run_instance.sh v1 CATEGORY ONNX VNNLIB RESULT_FILE TIMEOUT. SQUASHER names another program than the one built here.
set -eu
[ $# -eq 6 ] && [ "$1" = v1 ] || { echo "usage: $0 v1 CATEGORY ONNX VNNLIB RESULT_FILE TIMEOUT" >&2; exit 2; }
program=${SQUASHER:-$(dirname "$0")/../../build/bin/squasher}

# The program replaces this with its answer.
echo error > "$5"
"$program" check "$3" "$4" --result "$5" --seconds "$6" || true
