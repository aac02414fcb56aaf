#!/bin/sh
# Fails unless the shared library has its released name, and exports the kept list and nothing else.
# The list is only ever added to. A variable's size is part of it, since programs copy variables.
set -eu
export LC_ALL=C

readelf --dynamic "$1" | grep -qF '[libprofviewer.so.0]'
readelf --dyn-syms --wide "$1" |
  awk '$1 ~ /^[0-9]+:$/ && $7 != "UND" && $5 != "LOCAL" && $8 !~ /^__/ {
         print $8, ($4 == "FUNC" ? $4 : $4 " " $3) }' |
  sort | diff "$(dirname "$0")/../data/exported-symbols.txt" -
