#!/bin/sh
# prepare_instance.sh v1 CATEGORY ONNX VNNLIB: squasher reads both files as they are, so there is nothing to convert.
set -eu
[ $# -eq 4 ] && [ "$1" = v1 ] || { echo "usage: $0 v1 CATEGORY ONNX VNNLIB" >&2; exit 2; }
[ -r "$3" ] && [ -r "$4" ]
