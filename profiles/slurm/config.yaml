# snakemake --profile profiles/slurm
executor: slurm
jobs: 200  # in the queue at once
cores: 16  # most that one submitted job or group asks for; keep it within one node
local-cores: 4  # for the short rules, which run where Snakemake does
latency-wait: 60
retries: 2  # each rule's memory and run time double with each attempt

# Estimates take seconds each, so eight share one submission.
groups: [estimate=estimates]
group-components: [estimates=8]

# Your cluster's names, if it has no defaults:
# default-resources:
#   slurm_account: myaccount
#   slurm_partition: main

# With `device: cuda` in the config, a rule asks for one GPU. Say where those are:
# set-resources:
#   train_network:
#     slurm_partition: gpu
