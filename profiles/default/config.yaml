# Applies to every run. Keep rules' resources out of it: they would win over a cluster profile's.
rerun-incomplete: true
keep-going: true
show-failed-logs: true
# The default scheduler solves an integer program for every batch of jobs.
scheduler: greedy
# One job at a time uses a GPU, also on a cluster. Pass --resources gpu=N to allow N.
resources: {gpu: 1}
