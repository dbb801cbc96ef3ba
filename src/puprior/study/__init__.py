"""The papers' experiments. Only the workflow and the benchmarks call this.

In the order of a run: ``planning`` checks the config, ``datasets`` gets the data, ``jobs`` and
``forest`` run the experiments, ``summaries`` and ``figures`` show the results, and ``outputs``
writes them.
"""
