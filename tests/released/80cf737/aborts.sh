#!/bin/sh
# A rewriter that dies at a subtraction, as C++ does of an uncaught exception.
grep -q subtract "$1" || exec cat "$1"
echo "  what():  bad optional access" >&2
kill -ABRT $$
