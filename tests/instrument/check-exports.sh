#!/bin/sh
# Fails unless the shared library exports its API and nothing else.
set -eu

symbols=$(nm --dynamic --defined-only --format=just-symbols "$1")
echo "$symbols" | grep -qx profviewer_start
if echo "$symbols" | grep -v -e '^profviewer_' -e '^__'; then
  exit 1
fi
