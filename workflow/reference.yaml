# The run in docs/results.md, which `make reference` repeats. It is the whole protocol of
# config.yaml, in fewer and larger jobs.
run_name: reference
network: shipped  # These weights were trained as config.yaml says.
blocks: [50]
sweep: {blocks: [5]}
