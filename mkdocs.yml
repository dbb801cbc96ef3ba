# For Zensical. `make docs` builds the manual into site/.
site_name: puprior
site_description: The share of positives in unlabeled data, and how far to trust it.
use_directory_urls: false  # so that the site also opens from disk
docs_dir: build/docs  # written by docs/stage.py
theme:
  font: false  # nothing is fetched from elsewhere
  features: [navigation.sections, navigation.footer, content.code.copy]
extra_css: [wide.css]
markdown_extensions: [mkdocs-click, pymdownx.highlight, pymdownx.superfences, attr_list, tables, toc]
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
            members: false  # the Python reference asks for them
            filters: ["!^_"]
            inherited_members: true
            show_root_heading: true
            show_source: false
            show_bases: false

nav:
  - Guide:
      - index.md
      - tutorial.md
      - estimate.md
      - bias.md
      - groups.md
      - audit.md
      - review.md
      - sheets.md
      - batches.md
      - metrics.md
      - files.md
  - Evidence: [accuracy.md, performance.md, results.md, methods.md]
  - Workflow: [workflow.md, own.md, datasets.md, catalogue.md]
  - Reference: [api.md, cli.md, formats.md, implementation.md]
  - Development: [contributing.md, architecture.md]
