# The run in docs/results.md: the paper preset, with what a machine with two cores cannot afford
# cut down. `make reference` runs it.
run_name: reference
network: shipped
blocks: [5, 5, 10]
sweep: {blocks: [5]}
forest:
  epochs_on: {covertype: 10}
  threads: 1
