name: Test

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  one-machine:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    # Ubuntu's Chromium is a snap, so the tests run on Debian.
    container:
      image: node:24-bookworm
      options: --init --shm-size=1g
    env:
      WL_TEST_SKAFFOLD_SCHEMA: /tmp/skaffold-schema.json
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: mamba-org/setup-micromamba@v2
        with:
          environment-name: tools
          create-args: mongodb=8 redis-server kubernetes-helm actionlint shellcheck
          micromamba-root-path: /opt/micromamba
          init-shell: none
      - name: Find the tools and Skaffold's schema
        run: |
          ln -s /opt/micromamba/envs/tools/bin/mongod /opt/micromamba/envs/tools/bin/redis-server \
            /opt/micromamba/envs/tools/bin/helm /opt/micromamba/envs/tools/bin/actionlint \
            /opt/micromamba/envs/tools/bin/shellcheck /usr/local/bin/
          git config --global --add safe.directory '*'
          curl --fail --silent --show-error --output "$WL_TEST_SKAFFOLD_SCHEMA" \
            https://raw.githubusercontent.com/GoogleContainerTools/skaffold/ec2a4309a3155f689c2003d6a972e3dc58e8f6fd/docs-v2/content/en/schemas/v4beta14.json
      - run: npm test
      - run: npm run check
      - run: actionlint
      - run: npm run test:slow

  cluster:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - uses: azure/setup-helm@v4
      - uses: helm/kind-action@v1
        with:
          install_only: true
      - run: k8s/create-cluster.sh
      - name: Build and load the images
        run: |
          for image in all-in-one browser agent operator web; do
            docker build --target "$image" --tag "watch-and-learn/$image:dev" .
            kind load docker-image --name watch-and-learn "watch-and-learn/$image:dev"
          done
      - run: npm run test:cluster
        env:
          # It only plays the person who uses the UI. The pods have their own Chromium.
          WL_CHROMIUM_PATH: /usr/bin/google-chrome
