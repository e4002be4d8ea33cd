name: Release

on:
  push:
    tags: ['v[0-9]+.[0-9]+.[0-9]+*']

permissions:
  contents: read

env:
  IMAGES: all-in-one browser agent operator web

defaults:
  run:
    shell: bash

jobs:
  test:
    uses: ./.github/workflows/test.yaml

  images:
    needs: test
    strategy:
      matrix:
        include:
          - { arch: amd64, runner: ubuntu-24.04 }
          - { arch: arm64, runner: ubuntu-24.04-arm }
    runs-on: ${{ matrix.runner }}
    permissions:
      contents: read
      packages: write
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Check that the tag is the package's version
        run: test "$GITHUB_REF_NAME" = "v$(jq --raw-output .version package.json)"
      - uses: docker/login-action@v3
        with:
          registry: ghcr.io
          username: ${{ github.actor }}
          password: ${{ github.token }}
      - name: Build and push for this processor
        env:
          ARCH: ${{ matrix.arch }}
        run: |
          for image in $IMAGES; do
            docker build --push --target "$image" \
              --tag "ghcr.io/${GITHUB_REPOSITORY,,}/$image:${GITHUB_REF_NAME#v}-$ARCH" \
              --label "org.opencontainers.image.source=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY" \
              --label "org.opencontainers.image.revision=$GITHUB_SHA" .
          done

  publish:
    needs: images
    runs-on: ubuntu-24.04
    permissions:
      contents: read
      packages: write
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: azure/setup-helm@v4
      - uses: docker/login-action@v3
        with:
          registry: ghcr.io
          username: ${{ github.actor }}
          password: ${{ github.token }}
      - name: Join the processors under one tag, and push a chart that names those images
        run: |
          PREFIX="ghcr.io/${GITHUB_REPOSITORY,,}" VERSION="${GITHUB_REF_NAME#v}"
          for image in $IMAGES; do
            tag="$PREFIX/$image:$VERSION"
            docker buildx imagetools create --tag "$tag" "$tag-amd64" "$tag-arm64"
          done
          for image in browser agent operator web; do
            yq --inplace ".images.$image.repository = \"$PREFIX/$image\" | .images.$image.tag = \"$VERSION\"" \
              charts/watch-and-learn/values.yaml
          done
          helm package charts/watch-and-learn --version "$VERSION" --app-version "$VERSION"
          helm push "watch-and-learn-$VERSION.tgz" "oci://$PREFIX/charts"
