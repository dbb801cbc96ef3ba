# Makes the shipped weights: the paper's curves and all three networks, on a schedule for a small CPU.
training:
  schedule: {epochs: 8, batch_size: 512, anneal: true}
  threads: 1
