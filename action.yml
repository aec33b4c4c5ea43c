name: gledach-snare
description: Fail a pull request that changes what coding agents and editors run by themselves, until it is reviewed
branding:
  icon: shield
  color: orange

inputs:
  # This input has no default here, because its default depends on the event.
  fail-on:
    description: >-
      Which changes fail the step: any, high (those of high risk and those that cannot be ranked) or never.
      The default is any, except in a merge queue, where it is never.
  approved:
    description: The path of an approvals file that `gledach-snare export` wrote. The base's version of it is used.
  skip:
    description: Scripts to leave out, as one glob per line, relative to the repository's root.
  label:
    description: A run that is started by adding this label to the pull request passes. An empty value turns that off.
    default: hooks-reviewed
  sarif:
    description: The path at which to write a SARIF report. By default none is written.

outputs:
  changes:
    description: The number of changes. It is not set after an error.
  high-risk-changes:
    description: The number of changes of high risk. It is not set after an error.
  sarif:
    description: The absolute path of the SARIF report. It is set only if this run wrote the report.

runs:
  using: node24
  main: bin/action.mjs
