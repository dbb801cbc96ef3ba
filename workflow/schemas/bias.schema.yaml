description: The study of labels that are no random sample.
type: object
additionalProperties: false
properties:
  datasets: {type: array, uniqueItems: true, items: {type: string}}
  repeats: &count {type: integer, minimum: 1}
  blocks: {type: array, items: *count, minItems: 1}
  strengths: {type: array, uniqueItems: true, minItems: 1, items: {type: number, exclusiveMinimum: 1, maximum: 12}}
  methods:
    type: array
    uniqueItems: true
    minItems: 1
    items: {enum: [auto, auto_named, auto_search, pulscar, pulsnar, sar_em]}
  synthetic: {type: array, uniqueItems: true, items: {type: number, exclusiveMinimum: 0, exclusiveMaximum: 1}}
  natural: {type: array, uniqueItems: true, items: {enum: [nhanes, disdat]}}
