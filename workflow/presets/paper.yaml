# config.yaml as it is.
preset: paper
