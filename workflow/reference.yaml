# The run in docs/results.md, which `make reference` repeats. It is the whole protocol of
# config.yaml, in jobs that suit a machine with two cores.
run_name: reference
network: shipped  # The shipped weights are those that config.yaml's training makes.
blocks: [50]
sweep: {blocks: [5]}
forest: {threads: 1}
