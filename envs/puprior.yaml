# The rules' environment under --sdm conda. conda-forge lags PyPI, so these pins are not those of
# constraints.txt. The library itself comes from the checkout.
channels: [conda-forge]
dependencies:
  - python=3.11
  - chardet=7.4
  - click=8.3
  - jinja2=3.1
  - joblib=1.6
  - lazy-loader>=0.4
  - jsonschema=4.26
  - matplotlib-base=3.11
  - numba=0.68
  - numpy=2.4
  - openpyxl=3.1
  - pandas=3.0
  - pooch=1.9
  - pyarrow=25.0
  - python-libarchive-c=5.3
  - pytorch-cpu=2.13  # pytorch-gpu for a GPU
  - pyyaml=6.0
  - scikit-learn=1.9
  - scipy=1.17
  - seaborn-base=0.13
  - tabulate=0.9
  - threadpoolctl=3.7
  - tqdm=4.70
  - xlrd=2.0
  - xopen=2.1
  - pip
  - pip: [rispy==0.10.0]
