description: Training of the network of method="auto".
type: object
additionalProperties: false
properties:
  shards: {type: integer, minimum: 1}
  sets_per_shard: {type: integer, minimum: 2}
  hidden: {type: array, minItems: 1, items: {type: integer, minimum: 1}}
  epochs: {type: integer, minimum: 1}
