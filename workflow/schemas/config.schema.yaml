# The top level of config.yaml. Any other NAME.schema.yaml in this folder describes section NAME.
$defs:
  count: &count {type: integer, minimum: 1}
  names: &names {type: array, items: {type: string}, uniqueItems: true}
  share: &share {type: number, exclusiveMinimum: 0, exclusiveMaximum: 1}
  device: &device {type: string, pattern: '^(auto|cpu|cuda(:\d+)?)$'}
  sizes: &sizes {type: array, items: {type: integer, minimum: 2}, minItems: 2, maxItems: 2}
  network: &network
    type: object
    additionalProperties: false
    properties:
      hidden: {type: array, items: *count, minItems: 1}
      dropout: {type: number, minimum: 0, maximum: 0.9}

type: object
additionalProperties: false
properties:
  preset: {type: string}
  run_name: {type: [string, "null"], pattern: '^\w[\w.-]*$'}
  seed: {type: integer, minimum: 0}
  datasets: {<<: *names, minItems: 1}
  mirror: {type: [string, "null"]}
  offline: {type: boolean}
  strict: {type: boolean}
  repeats: *count
  blocks: &blocks {type: array, items: *count, minItems: 1}
  resume_from: {type: [string, "null"]}
  recompute: *names
  verify:
    type: object
    additionalProperties: false
    properties: {datasets: *names, repeats: *count}
  splits:
    type: object
    additionalProperties: false
    properties: {labeled: *count, labeled_if_few: *count, max_unlabeled: *count}
  transforms:
    type: object
    additionalProperties: false
    properties:
      networks: &several {type: integer, minimum: 2}
      trees: *several
      folds: *several
      resamples: *count
      device: *device
  methods: {<<: *names, minItems: 1}
  options: {type: object, additionalProperties: {type: object}}
  variants:
    type: object
    propertyNames: {pattern: '^\w+$'}
    additionalProperties:
      type: object
      additionalProperties: false
      properties:
        method: {type: string}
        function: {type: string, pattern: '^[\w.]+:\w+$'}
        reads: {enum: [score, scores, features]}
        title: {type: string}
        options: {type: object}
        network: {enum: [small, space]}
  time_limit: {type: number, exclusiveMinimum: 0}
  sweep:
    type: object
    additionalProperties: false
    properties:
      datasets: *names
      alphas: {type: array, items: *share, minItems: 1, uniqueItems: true}
      repeats: *count
      blocks: *blocks
      methods: {<<: *names, minItems: 1}
  network: {enum: [trained, shipped]}
  simulation:
    type: object
    additionalProperties: false
    properties:
      pairs_per_bin: *count
      priors_per_pair: *count
      n_labeled: *sizes
      n_unlabeled: *sizes
      shards: {type: integer, minimum: 1, maximum: 100}
  training:
    type: object
    additionalProperties: false
    properties:
      large: *network
      small: *network
      space: *network
      schedule: &schedule
        type: object
        additionalProperties: false
        properties:
          epochs: *count
          batch_size: {type: integer, minimum: 2}
          learning_rate: {type: number, exclusiveMinimum: 0}
          patience: *count
          anneal: {type: boolean}
      validation_share: *share
      device: *device
      threads: *count
  space:
    type: object
    additionalProperties: false
    properties: {shards: *count, curves_per_shard: *count, schedule: *schedule}
  own:
    type: object
    propertyNames: {pattern: '^\w[\w-]*$'}
    additionalProperties: {type: object}
