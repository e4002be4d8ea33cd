#!/usr/bin/env bash
# From nothing to the UI on kind. Safe to run again.
set -euo pipefail
cd "$(dirname "$0")/.."

missing=
for program in docker kind kubectl helm skaffold; do
  command -v "$program" >/dev/null || missing+=" $program"
done
if [ -n "$missing" ]; then
  echo "Install these first:$missing" >&2
  exit 1
fi

k8s/create-cluster.sh
context=kind-watch-and-learn
kubectl --context $context apply --filename k8s/namespace.yaml
skaffold run --kube-context $context

token=$(kubectl --context $context --namespace watch-and-learn get secret wl-watch-and-learn-generated \
  --output 'go-template={{.data.WL_ADMIN_TOKEN | base64decode}}')
echo
echo "Open http://localhost:8080 and sign in with this token: $token"
echo "To rebuild as you edit, run: skaffold dev"
