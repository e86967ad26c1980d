# The jobs' environment under --software-deployment-method conda. bioclocks itself is lent by the workflow.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python >=3.11,<3.14
  - charset-normalizer >=3.4
  - jinja2 >=3.1
  - lifelines >=0.30.3
  - markupsafe >=3
  - matplotlib-base >=3.10
  - numba >=0.61
  - numpy >=2.1
  - pandas >=2.3,<3
  - pillow >=11
  - pyarrow >=22
  - pydantic >=2.11
  - pyreadstat >=1.3.3
  - python-calamine >=0.12
  - pyyaml >=6
  - requests >=2.32
  - rich >=14
  - scikit-learn >=1.6
  - scikit-survival >=0.25
  - scipy >=1.15
  - statsmodels >=0.14.5
  - tenacity >=9
  - xlsxwriter >=3.2
