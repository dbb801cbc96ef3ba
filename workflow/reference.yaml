# The run in docs/results.md: the paper preset, cut down for a machine with two cores.
#   snakemake --cores 2 --configfile workflow/reference.yaml
run_name: reference
network: shipped
repeats: 5
blocks: [5]
sweep: {blocks: [3, 2]}
forest:
  repeats: 3
  network: {epochs: 10}
  threads: 1
bias: {repeats: 3, blocks: [3]}
