# Each hook searches folders, and is not given the changed files. A search passes over files that are not trees, such
# as package.xml, and finds the trees and scenario files that use a changed subtree.
#
# pre-commit runs "go install ./...", and an example's command is also named rehearse. The additional dependency
# installs the real one last.
- id: rehearse-lint
  name: rehearse lint
  description: Check behaviour trees and scenario files without running them.
  entry: rehearse lint
  language: golang
  additional_dependencies: [./cmd/rehearse]
  files: (?i)\.(xml|tree|btproj|ya?ml|json[c5]?)$
  pass_filenames: false
  minimum_pre_commit_version: 3.0.0
- id: rehearse-test
  name: rehearse test
  description: Run the scenario files of behaviour trees.
  entry: rehearse test
  language: golang
  additional_dependencies: [./cmd/rehearse]
  files: (?i)\.(xml|tree|btproj|ya?ml|json[c5]?|trace)$
  pass_filenames: false
  minimum_pre_commit_version: 3.0.0
