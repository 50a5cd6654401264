# The conda-forge build: `./run --conda` makes this environment in build-conda/env.
name: churnlab
channels:
  - conda-forge
  - nodefaults
dependencies:
  # The library and the command line
  - cmake >=3.25
  - c-compiler
  - cxx-compiler
  - ninja
  - cli11
  - cpp-httplib
  - eigen
  - fmt
  - graphviz
  - icu
  - libarchive
  - libarrow
  - libboost-devel
  - libhwy
  - libiconv
  - libmagic
  - libparquet
  - libpq
  - libsqlite
  - libutf8proc
  - libxgboost=*=cpu*
  - libzip
  - nlohmann_json
  - onednn=*=omp*
  - openssl
  - pugixml
  - readstat
  - zlib
  # The Python package
  - python >=3.11
  - pip
  - pybind11
  - scikit-build-core
  - catboost
  - imbalanced-learn
  - pandas
  - polars
  - pyarrow
  - scikit-learn
  # Spark 4 runs on Java 17 or 21.
  - pyspark >=4
  - openjdk=21
  # The tests and linters
  - benchmark
  - gmock
  - gtest
  - mypy
  - postgresql
  - jinja2
  - pytest
  - python-duckdb
  - ruff
