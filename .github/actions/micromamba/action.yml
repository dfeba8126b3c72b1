name: micromamba
description: Lets the scripts install a Python that is new enough for the newest jaxlib.

runs:
  using: composite
  steps:
    - shell: bash
      run: apt-get update -qq && apt-get install -qq --no-install-recommends ca-certificates
    - uses: mamba-org/setup-micromamba@v2
      with:
        init-shell: none
        micromamba-binary-path: /usr/local/bin/micromamba
