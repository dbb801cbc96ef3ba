# The short way to compare methods on a labeled set of your own: no training, sweep, forest or bias.
network: shipped
repeats: 5
blocks: [5]
methods: [auto, distcurve, elkan_noto, alphamax, km2, tice, pe_dr, bbe, dedpul]
sweep: {datasets: []}
forest:
  datasets: []
  robustness: {datasets: []}
  importance: {maps: [], ranking: []}
bias: {datasets: [], synthetic: [], natural: []}
