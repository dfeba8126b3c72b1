"""Prints how many graphs of 30 nodes NNSmith generates in a CPU-second, by its fastest method."""

import time

from nnsmith.abstract.op import FULL_OPERATOR_SETS
from nnsmith.graph_gen import model_gen

NODES = 30
SECONDS = 4


def rate(method: str) -> float:
    start, graphs = time.process_time(), 0
    while time.process_time() - start < SECONDS:
        generator = model_gen(FULL_OPERATOR_SETS["core"], method, max_nodes=NODES, seed=graphs)
        generator.make_concrete()
        graphs += 1
    return graphs / (time.process_time() - start)


if __name__ == "__main__":
    print(max(map(rate, ["symbolic-cinit", "concolic"])))
