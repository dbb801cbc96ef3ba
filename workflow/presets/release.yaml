# How the shipped large and small networks are trained: as in config.yaml, on two threads of a CPU.
# Another device or number of threads rounds differently, and so ends with other weights.
training: {device: cpu, threads: 2}
