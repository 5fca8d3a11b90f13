# Annotates a pull request with the findings that it introduces, and writes the job summary.
name: sb3lint
on: pull_request
permissions:
  contents: read
jobs:
  sb3lint:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          # Annotations go on this commit's lines, not on those of the default merge commit.
          ref: ${{ github.event.pull_request.head.sha }}
          fetch-depth: 0
      - uses: OWNER/sb3lint@REV
        with:
          changed-since: origin/${{ github.base_ref }}
