- id: gatepost
  name: gatepost
  entry: gatepost hook pre-commit
  language: python
  stages: [pre-commit, pre-merge-commit, pre-push]
  # Gatepost reads the change from git: the file list omits deletions, symlinks and submodules.
  always_run: true
  pass_filenames: false
  # A passing hook's output is otherwise hidden, and `review` findings pass with a notice.
  verbose: true
