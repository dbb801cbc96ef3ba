# Applies to every run. Keep rules' resources out of it: they would win over a cluster profile's.
rerun-incomplete: true
keep-going: true
show-failed-logs: true
# The default scheduler solves an integer program for every batch of jobs.
scheduler: greedy
# One job at a time uses the GPU. Pass --resources gpu=N to let N share it.
resources: {gpu: 1}
