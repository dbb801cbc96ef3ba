# The paper's curves and all three networks, on the shipped weights' schedule, which suits a small CPU.
training:
  schedule: {epochs: 8, batch_size: 512, anneal: true}
  threads: 1
