# The smallest run of the rules, for the tests. Its numbers mean nothing.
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
  blocks: [2]
  methods: [tice]
auto: {shards: 2, sets_per_shard: 2000, hidden: [32], epochs: 30}
simulation: {pairs_per_bin: 2, priors_per_pair: 5, n_labeled: [50, 200], n_unlabeled: [200, 500], shards: 1}
space: {shards: 1, curves_per_shard: 20, schedule: {epochs: 2}}
training:
  large: {hidden: [32, 16], dropout: 0.1}
  schedule: {epochs: 5, batch_size: 64}
  threads: 1
forest:
  datasets: [pima]
  repeats: 2
  blocks: [2]
  labeled: 100
  trees: 5
  prior_factors: [0.5]
  network: {hidden: [8], epochs: 2, batch_size: 256}
  robustness: {datasets: [pima], trees: [1, 5], features: [1, 8], thresholds: [1, 3]}
  importance: {maps: [pima], ranking: [pima], top: [2, 8]}
bias:
  datasets: [concrete]
  repeats: 1
  blocks: [1]
  strengths: [12]
  methods: [auto, auto_named, sar_em]
  synthetic: []
  natural: []
