"""hlofuzz's way into XLA. The binary holds these files, and writes them out when it needs XLA.

shards.py    cuts arrays into the shards of devices, and joins them again
compiler.py  compiles and runs a program, with any version of jaxlib
dumps.py     asks XLA for dumps, and makes them exact
worker.py    answers hlofuzz's requests
repro.py     the template of a finding's script, into which the first two are copied
"""
