# A job for .gitlab-ci.yml. GitLab compares the report with the target branch's.
sb3lint:
  image: python:3.12
  script:
    - pip install "git+https://github.com/OWNER/sb3lint@REV"
    - sb3lint --no-fix --output-format gitlab --output-file gl-code-quality-report.json
  artifacts:
    when: always
    reports:
      codequality: gl-code-quality-report.json
