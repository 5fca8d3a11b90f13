# Flags are in `entry` because a user's `args` replace those given here.
- id: sb3lint
  name: sb3lint
  description: Find mistakes in code that uses Stable-Baselines3.
  entry: sb3lint --force-exclude
  language: python
  types_or: [python, jupyter]
  require_serial: true
  minimum_pre_commit_version: "2.9.2"

- id: sb3lint-fix
  name: sb3lint --fix
  description: Apply sb3lint's safe fixes, and report the findings that remain.
  entry: sb3lint --force-exclude --fix
  language: python
  types_or: [python, jupyter]
  require_serial: true
  minimum_pre_commit_version: "2.9.2"
