#!/bin/sh
# Builds and runs the examples of docs/library.md. Each C or C++ block there is a whole program.
# Usage: check-examples.sh pkg-config|subproject SOURCE_ROOT BUILD_ROOT
set -eu
way=$1 source_root=$2 build_root=$3
[ -n "${CXX:-}" ] || { echo "no C++ compiler"; exit 77; }

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
export PROFVIEWER_LISTEN=127.0.0.1:0 XDG_RUNTIME_DIR="$scratch"

awk '/^```(c|cpp|meson)$/ { kind = substr($0, 4); file = "example-" (++n[kind]) "." kind; next }
     /^```/ { file = "" }
     file { print > file }' "$source_root/docs/library.md"

# shellcheck disable=SC2046,SC2086 # Compilers and flags are lists of words.
build_with_pkg_config () {
  export PKG_CONFIG_PATH="$build_root/meson-uninstalled"
  export LD_LIBRARY_PATH="$build_root/src/instrument"
  for example in example-*.c example-*.cpp; do
    echo "$example"
    case $example in *.c) compiler=$CC ;; *) compiler=$CXX ;; esac
    $compiler -Wall -Wextra -Werror "$example" $(pkg-config --cflags --libs profviewer)
    ./a.out
    $compiler -Wall -Wextra -Werror "$example" -DPROFVIEWER_DISABLE $(pkg-config --cflags profviewer)
    ./a.out
  done
}

build_as_subproject () {
  mkdir subprojects
  ln -s "$source_root" subprojects/profviewer
  cp example-1.meson meson.build
  cp example-1.c game.c
  cp example-1.cpp editor.cpp
  meson setup _build --buildtype=plain --force-fallback-for=profviewer
  ninja -C _build game editor
  _build/game
  _build/editor
  if meson introspect _build --dependencies | grep -E '"name": "(gio|gtk)'; then
    echo "the subproject needs more than the library does"
    exit 1
  fi
}

case $way in
  pkg-config) build_with_pkg_config ;;
  subproject) build_as_subproject ;;
  *) exit 2 ;;
esac
