#!/bin/sh
# A rewriter that dies at a subtraction, of an exception in Python.
exec python3 -c '
import sys
text = sys.stdin.read()
if "subtract" in text:
    raise ValueError("bad shape")
print(text)'
