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

# To train DistCurve's network on a GPU, which the rule uses when it sees one:
# set-resources:
#   train_network:
#     slurm_partition: gpu
#     gpu: 1
