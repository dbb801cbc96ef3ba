description: The experiments with PU Extra Trees.
type: object
additionalProperties: false
properties:
  datasets: &names {type: array, uniqueItems: true, items: {type: string}}
  repeats: &count {type: integer, minimum: 1}
  blocks: {type: array, items: *count, minItems: 1}
  labeled: *count
  trees: *count
  thresholds: *count
  threads: *count
  prior_factors: {type: array, items: {type: number, exclusiveMinimum: 0}}
  network:
    type: object
    additionalProperties: false
    properties:
      hidden: {type: array, items: *count}
      epochs: *count
      batch_size: {type: integer, minimum: 2}
      device: {type: string, pattern: "^(auto|cpu|cuda(:[0-9]+)?)$"}
  epochs_on: {type: object, additionalProperties: *count}
  robustness:
    type: object
    additionalProperties: false
    properties:
      datasets: *names
      trees: &counts {type: array, minItems: 1, items: *count}
      features: *counts
      thresholds: *counts
  importance:
    type: object
    additionalProperties: false
    properties:
      maps: *names
      ranking: *names
      top: *counts
