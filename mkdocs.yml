# `make docs` builds the manual into site/, and `mkdocs serve` shows it while you write.
site_name: puprior
site_description: The share of positives in unlabeled data, and how far to trust it.
use_directory_urls: false  # so that the site also opens from disk
theme:
  name: material
  font: false  # nothing is fetched from elsewhere
  features: [navigation.sections, navigation.footer, content.code.copy]
extra_css: [wide.css]
hooks: [docs/hooks.py]
exclude_docs: "*.py"
not_in_nav: repository/
validation:
  anchors: warn
  omitted_files: warn
  unrecognized_links: warn
markdown_extensions: [mkdocs-click, pymdownx.highlight, pymdownx.superfences, attr_list]
plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [src]
          options:
            extensions: [docs/docstrings.py]
            docstring_style: numpy
            docstring_options: {warn_missing_types: false}
            docstring_section_style: list
            heading_level: 3
            filters: ["!^_"]
            inherited_members: true
            show_root_heading: true
            show_source: false
            show_bases: false

nav:
  - User guide:
      - index.md
      - tutorial.md
      - estimate.md
      - groups.md
      - bias.md
      - audit.md
      - review.md
      - sheets.md
      - decisions.md
      - batches.md
      - metrics.md
      - files.md
      - own.md
  - Reproduction report:
      - results.md
      - accuracy.md
      - methods.md
      - datasets.md
      - catalogue.md
      - workflow.md
      - performance.md
  - Reference:
      - api.md
      - cli.md
      - formats.md
      - implementation.md
  - Development:
      - contributing.md
      - architecture.md
