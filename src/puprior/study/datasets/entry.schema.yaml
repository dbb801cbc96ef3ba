# One entry of data/catalogue.yaml.
#
# `files`        Names or shell-style patterns, read in this order.
# `positive`     A list of labels or patterns; or {above_mean: K} or {below_mean: K}, with K in
#                standard deviations.
# `negative`     The negative labels; rows with any other are dropped. By default all the rest.
# `label`        A table's column of labels, by name or by position from 0. By default the last.
# `drop`         Columns to leave out.
# `text`         A table's column of documents, which is then its only feature.
# `tfidf`        Options of scikit-learn's CountVectorizer. {} weights a matrix of counts.
# `test_rows`    How many of the last rows are the official test set. The vocabulary and its
#                weights come from the others.
# `counts`       Any of rows, columns and positives that the result must have.
# `urls`         Addresses, each alone or as {url, name, checksum, alternatives}. A download is
#                kept only once its checksum and counts are right.
# `package`      The files inside an installed package, and any of the keys above that differ there.
# `other_forms`  Further layouts that a copy may have. The first complete one is read.
# `folder`       The set's folder in the mirror. By default its name.
# `group`        tabular, text or forest.
# `in_paper`     Whether "paper" in the config's datasets includes it.
# `title`, `differs`, `rule`, `rule_by`, `credit`, `terms`
#                Words for the tables and the catalogue's page.
#
# Each `format`, and its `options`:
#
# `table`        The default: delimited text with a header. Those of pandas.read_csv.
# `excel`        xlsx or xls. Those of pandas.read_excel.
# `svmlight`     dense, zero_based.
# `mat`          MATLAB variables X and y.
# `folders`      One document a file, in a folder named after its label. encoding, replace.
# `paired`       Numbers between blanks; files of features alternate with files of labels.
# `idx`          MNIST's format; files of images alternate with files of labels.
# `sequences`, `matrix_market`, `word_counts`, `reuters`
#                The layouts of Molbio, BBC, NIPS and Reuters-21578.
#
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
