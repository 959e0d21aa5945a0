site_name: tlinker
site_dir: build/manual
exclude_docs: |
  *.py
  __pycache__/
theme:
  name: readthedocs
  highlightjs: false
strict: true
validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn
nav:
  - Start here:
      - index.md
      - tutorial.md
      - timeml.md
  - Guides:
      - team-corpus.md
      - predictions.md
      - study.md
  - Annotating:
      - correcting.md
      - reasoning.md
      - timeline.md
      - schemes.md
      - corpus.md
      - relations.md
      - times.md
      - languages.md
  - Files:
      - formats.md
      - other-tools.md
      - output.md
      - storage.md
  - Teams:
      - teams.md
      - agreement.md
      - hosting.md
  - Models:
      - models.md
      - rounds.md
      - tuning.md
  - Measurements:
      - scoring.md
      - accuracy.md
      - papers.md
      - benchmarks.md
  - Reference:
      - commands.md
      - python.md
      - glossary.md
      - architecture.md
