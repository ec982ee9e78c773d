#!/bin/sh
# Builds the archives and their checksums in dist/: for every system, or for those given, such as linux/amd64.
set -eu
cd "$(dirname "$0")/.."
[ $# -gt 0 ] || set -- linux/amd64 linux/arm64 darwin/amd64 darwin/arm64

version=$(git describe --tags --always --dirty)
rm -rf dist
for target; do
  name=promisepatch-$version-${target%/*}-${target#*/}
  mkdir -p "dist/$name"
  # Receipts name the commit, so GOFLAGS must not leave it out.
  CGO_ENABLED=0 GOOS=${target%/*} GOARCH=${target#*/} go build -buildvcs=true -trimpath -ldflags '-s -w' -o "dist/$name/" ./cmd/promisepatch
  git archive HEAD LICENSE README.md docs deploy/promisepatch.service deploy/alerts.yaml deploy/bedrock-policy.json | tar -x -C "dist/$name"
  tar -czf "dist/$name.tar.gz" -C dist "$name"
  rm -r "dist/$name"
done

cd dist
if command -v sha256sum >/dev/null; then sha256sum ./*.tar.gz; else shasum -a 256 ./*.tar.gz; fi >SHA256SUMS
cat SHA256SUMS
