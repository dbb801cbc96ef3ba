# The protocol of Zeiberg et al. (2020) and Wilton et al. (2022).
#
# A preset (workflow/presets/) is read after this file and overrides it, edits included.
# --config and --configfile override both. Put a target before --config, which swallows later words.

preset: paper  # paper (this file as it is), demo, smoke or release
# Folder name for tables and figures. With null it is "default", or a name derived from the
# overrides, so that a run on a subset never overwrites the full tables.
run_name: null
seed: 0

# --- Your own files, with known positives only ---------------------------------------------------
# For example cases: {file: cases.csv, label: known}; see docs/own.md. With any entry here, the
# default target does only these, and the target `study` reproduces the papers.
own: {}

# --- Data ---------------------------------------------------------------------------------------
# Names from data/catalogue.yaml. "paper" stands for the 40 sets of the paper's Table 2.
# A subset of the data sets or methods in --config or --configfile holds in every study.
datasets: [paper]
mirror: null  # a folder with one subfolder per data set; PUPRIOR_MIRROR does the same
offline: false  # true forbids downloads; so does PUPRIOR_OFFLINE=1
strict: false  # true makes an unavailable data set fatal

# --- Splits -------------------------------------------------------------------------------------
repeats: 50
# Repeats per job; the last size goes on for ever. Whole blocks are computed and the tables use the
# first `repeats`, so raising `repeats` reuses all finished work. Changing this list does not.
blocks: [1, 9, 20]
# A folder with published tables, such as results/reference. Every result in them that has this
# run's settings is reused, so only new methods, data sets and repeats run. See docs/workflow.md.
resume_from: null
# What to run again all the same, after a change of code: methods, and of the forest study
# forests, defaults, networks, robustness or importance.
recompute: []
splits:
  labeled: 1000
  labeled_if_few: 100  # where a set has at most `labeled` positives
  max_unlabeled: 10000

# --- Methods ------------------------------------------------------------------------------------
transforms:
  networks: 100  # members of each of the three bagged ensembles
  trees: 1000
  folds: 10
  resamples: 1000  # of the paired bootstrap that selects a transform
  device: cpu  # or auto, cuda; these many small jobs would then queue for the GPU

# Names from puprior.METHODS or from `variants`.
methods:
  - auto
  - distcurve
  - distcurve_multi
  - distcurve_raw
  - distcurve_raw_cityblock
  - distcurve_raw_yang1
  - distcurve_raw_yang2
  - distcurve_multi_space
  - distcurve_raw_space
  - elkan_noto
  - alphamax
  - km1
  - km2
  - tice
  - pe_dr
  - pen_l1
  - bbe
  - dedpul

# A method's own settings, for example elkan_noto: {variant: e3}.
# The kernel methods get z-scored tables and unscaled text, as the paper's transforms do.
options:
  km1: {standardize: auto}
  km2: {standardize: auto}
  pe_dr: {standardize: auto}
  pen_l1: {standardize: auto}

# Further columns for the tables: a method with other options, DistCurve with another network,
# or a function of your own.
variants:
  distcurve_raw_cityblock:
    {method: distcurve_raw, title: DistCurve raw cityblock, options: {metric: cityblock}}
  distcurve_raw_yang1: {method: distcurve_raw, title: DistCurve raw Yang 1, options: {metric: yang1}}
  distcurve_raw_yang2: {method: distcurve_raw, title: DistCurve raw Yang 2, options: {metric: yang2}}
  distcurve_small: {method: distcurve, title: DistCurve small net, network: small}
  distcurve_raw_small: {method: distcurve_raw, title: DistCurve raw small net, network: small}
  distcurve_multi_space: {method: distcurve_multi, title: DistCurve multi second net, network: space}
  distcurve_raw_space: {method: distcurve_raw, title: DistCurve raw second net, network: space}
  # mine: {function: "my_module:estimate", reads: score}  # see docs/workflow.md

time_limit: 3600  # seconds for one method on one split; past it, the run is recorded as failed

# The same methods at chosen priors, by resampling. An empty list of data sets turns it off.
sweep:
  datasets: [adult, casp, covertype, landsat, mushroom, newsgroups, pendigit, spambase, waveform, wine]
  alphas: [0.01, 0.05, 0.25, 0.5, 0.75, 0.95]
  repeats: 5
  blocks: [1, 4]  # as above
  methods: [auto, distcurve, elkan_noto, alphamax, km2, bbe, dedpul]

# The published estimates that `snakemake verify` computes again. These sets need no download.
verify:
  datasets: [abalone, airfoil, concrete, pima]
  repeats: 2

# --- DistCurve's network ------------------------------------------------------------------------
network: trained  # or shipped: the weights in the package, which skips simulation and training

simulation:
  pairs_per_bin: 1000  # density pairs in each of 100 bins of overlap
  priors_per_pair: 10
  n_labeled: [100, 5000]  # sample sizes are uniform between these ends
  n_unlabeled: [1000, 10000]
  shards: 32

# The second network, for curves in several dimensions. The shipped weights have these settings.
space:
  shards: 8
  curves_per_shard: 4000
  schedule: {epochs: 60, batch_size: 128, learning_rate: 0.003, patience: 60, anneal: true}

training:
  large: {hidden: [2048, 1024, 512], dropout: 0.5}
  small: {hidden: [32, 32, 32], dropout: 0}
  space: {hidden: [96, 64, 32], dropout: 0}
  schedule:
    epochs: 100
    batch_size: 1024  # the paper's is 32, which is several times slower
    learning_rate: 0.001
    patience: 10
    anneal: false  # true lowers the rate to 0 by the last epoch; better for few epochs
  validation_share: 0.2
  device: auto  # a GPU when there is one that works; or cpu, cuda
  threads: 16

# --- PU Extra Trees -----------------------------------------------------------------------------
# The training set is the unlabeled sample. A data set without official test rows is split 80/20.
# Empty lists of data sets turn an experiment off.
forest:
  datasets: [mnist, unsw_nb15, mushroom, covertype, newsgroups]
  repeats: 5
  blocks: [1]  # as above; one repeat takes minutes
  labeled: 1000  # but at most half of the training positives
  trees: 100
  thresholds: 1  # per feature, as in the paper; PUExtraTrees's own default is 5
  prior_factors: [0.5, 0.75, 0.9, 1.1, 1.25, 1.5]  # wrong priors, as multiples of the true one
  # The layers are those of Kiryo et al. (2017) for MNIST; their batches have 30,000 rows.
  network: {hidden: [300, 300, 300, 300], epochs: 100, batch_size: 1024, device: auto}
  epochs_on: {}  # other numbers of epochs for some data sets, such as {covertype: 10}
  robustness:  # one setting is varied at a time
    datasets: [mnist, unsw_nb15]
    trees: [1, 3, 10, 30, 100, 300]
    features: [1, 3, 10, 30, 100, 300]  # cut to the number of columns
    thresholds: [1, 2, 5, 10, 20]
  importance:
    maps: [mnist]  # sets whose columns are the pixels of a square image
    ranking: [unsw_nb15]  # sets on which forests are refitted to the `top` features
    top: [1, 2, 3, 5, 8, 12, 20, 39]
  threads: 1  # for each job; more finish a lone job sooner, but cost more in all

# --- Labels that are no random sample -----------------------------------------------------------
bias:
  datasets: [airfoil, bank, casp, landsat, pageblock, pendigit, shuttle, spambase, waveform, wine]
  repeats: 5
  blocks: [5]  # as above
  strengths: [3, 12]  # how many times as often the best-labeled positives are labeled as the worst
  # auto_named is told the column, and auto_search has bias="auto".
  methods: [auto, auto_named, auto_search, pulscar, pulsnar, sar_em]
  synthetic: [0.01, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5]  # the priors of PULSNAR's own test
  natural: [nhanes, disdat]  # you supply these files; see docs/datasets.md

# --- The network of method auto -----------------------------------------------------------------
# Read by the target train_auto only. These settings made the shipped weights.
auto:
  shards: 8
  sets_per_shard: 100000  # simulated sets of scores
  hidden: [128, 96]
  epochs: 30
