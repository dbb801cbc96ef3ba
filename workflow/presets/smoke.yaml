# The smallest run that uses every rule. Its numbers mean nothing.
datasets: [pima, concrete]
offline: true
repeats: 2
blocks: [2]
transforms: {networks: 4, trees: 20, folds: 3, resamples: 50}
methods: [distcurve, elkan_noto, tice]
sweep:
  datasets: [pima]
  alphas: [0.25, 0.75]
  repeats: 2
  methods: [elkan_noto]
simulation: {pairs_per_bin: 2, priors_per_pair: 5, n_labeled: [50, 200], n_unlabeled: [200, 500], shards: 1}
training:
  large: {hidden: [32, 16], dropout: 0.1}
  schedule: {epochs: 5, batch_size: 64}
  threads: 1
