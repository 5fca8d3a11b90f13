# Uploads every finding to GitHub code scanning, which tracks the new and the fixed ones.
name: sb3lint code scanning
on:
  push:
    branches: [main]
  pull_request:
permissions:
  actions: read
  contents: read
  security-events: write
jobs:
  sb3lint:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: OWNER/sb3lint@REV
        with:
          sarif-file: sb3lint.sarif
          fail-on-findings: false
      - uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: sb3lint.sarif
          category: sb3lint
