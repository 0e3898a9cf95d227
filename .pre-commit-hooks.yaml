- id: coldread
  name: coldread
  description: Reviews the staged change. Only a finding stops the commit, so it also works with no model.
  entry: sh -c 'coldread diff --staged; test $? -ne 1'
  language: node
  pass_filenames: false
  always_run: true
  verbose: true
  stages: [pre-commit]
- id: coldread-offline
  name: coldread (rules alone)
  description: Checks the staged change with the built-in rules, and sends nothing anywhere.
  entry: coldread diff --staged --offline
  language: node
  pass_filenames: false
  always_run: true
  stages: [pre-commit]
