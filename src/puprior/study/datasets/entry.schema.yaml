# One entry of data/catalogue.yaml. docs/datasets.md explains the keys.
# A description completes the error message "KEY must ...".
$schema: https://json-schema.org/draft/2020-12/schema

$defs:
  text: &text {type: string, description: be text}
  integer: &integer {type: integer, description: be a whole number}
  list: &list {type: array, description: be a list}
  mapping: &mapping {type: object, description: "be lines of the form 'key: value'"}
  column: &column {type: [string, integer], description: be a column's name or position}
  margin: &margin {type: number, description: be a number of standard deviations}

  recipe: &recipe
    <<: *mapping
    additionalProperties: false
    properties: &recipe_keys
      files:
        type: array
        minItems: 1
        items: {type: string, minLength: 1, description: list names of files}
        description: be a list of one or more names of files
      positive:
        type: [array, object]
        minItems: 1
        minProperties: 1
        maxProperties: 1
        additionalProperties: false
        properties: {above_mean: *margin, below_mean: *margin}
        description: >-
          be a list of labels, {above_mean: K} or {below_mean: K}, with K in standard deviations
      format:  # formats.py has a function parse_NAME for each
        enum:
          - table
          - excel
          - svmlight
          - mat
          - folders
          - paired
          - idx
          - sequences
          - matrix_market
          - word_counts
          - reuters
      options: *mapping
      label: *column
      drop: *list
      text: *column
      negative: *list
      tfidf: *mapping
      test_rows: *integer
      counts:
        <<: *mapping
        additionalProperties: false
        properties: {rows: *integer, columns: *integer, positives: *integer}
      differs: *text

  url: &url
    type: string
    pattern: (?i)^https?://
    description: begin with http:// or https://

  address: &address
    <<: *url
    type: [string, object]
    required: [url]
    additionalProperties: false
    properties:
      url: *url
      name: *text
      alternatives: {<<: *list, items: *url}
      checksum:
        type: string
        pattern: (?i)^([\da-f]{64}|md5:[\da-f]{32})?\Z
        description: "be a SHA-256, or md5: and an MD5"

<<: *mapping
required: [files, positive]
additionalProperties: false
properties:
  <<: *recipe_keys
  other_forms: {<<: *list, items: *recipe}
  package: *recipe
  urls: {<<: *list, items: *address}
  folder: *text
  group: {enum: [tabular, text, forest]}
  in_paper: {type: boolean, description: be true or false}
  title: *text
  rule: *text
  rule_by: *text
  credit: *text
  terms: *text
