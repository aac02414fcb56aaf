#!/bin/sh
# Runs a GLib test that was built with ThreadSanitizer, or skips it where the sanitizer cannot start.
export TSAN_OPTIONS="halt_on_error=1 ${TSAN_OPTIONS:-}"

if setarch -R true 2>/dev/null; then
  set -- setarch -R "$@"
fi
if "$@" -l 2>&1 | grep 'FATAL: ThreadSanitizer'; then
  exit 77
fi
exec "$@"
