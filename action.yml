name: rehearse
description: Install rehearse, and test behaviour trees with it.
inputs:
  args:
    description: >-
      The command line after "rehearse". Quotes group words, and nothing is expanded.
      If it is empty, rehearse is only installed.
    default: ""
  version:
    description: >-
      A release's tag, or "source" to build the action's own source.
      The default is the action's ref if that is a release's tag, and otherwise "source".
    default: ""
  working-directory:
    description: The folder to run in.
    default: "."
  releases-url:
    description: Where archives come from. It has a folder for each tag.
    default: https://github.com/rehearse/rehearse/releases/download
runs:
  using: composite
  # Inputs reach the scripts only as environment variables, so no shell reads them as code.
  steps:
    - id: choose
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/.github/action/choose"
      env:
        REHEARSE_VERSION: ${{ inputs.version }}
        REHEARSE_REF: ${{ github.action_ref }}
    - if: steps.choose.outputs.version == 'source'
      uses: actions/setup-go@v5
      with: {go-version: "1.26", cache: false}
    - shell: bash
      run: bash "$GITHUB_ACTION_PATH/.github/action/install"
      env:
        REHEARSE_VERSION: ${{ steps.choose.outputs.version }}
        REHEARSE_COMMIT: ${{ steps.choose.outputs.commit }}
        REHEARSE_RELEASES_URL: ${{ inputs.releases-url }}
    - shell: bash
      run: bash "$GITHUB_ACTION_PATH/.github/action/run"
      working-directory: ${{ inputs.working-directory }}
      env:
        REHEARSE_ARGS: ${{ inputs.args }}
