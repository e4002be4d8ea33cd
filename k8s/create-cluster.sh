#!/usr/bin/env bash
# Makes a kind cluster with an ingress at http://127.0.0.1:8080, and makes it kubectl's context. Safe to run again.
set -euo pipefail
cd "$(dirname "$0")"

clusters=$(kind get clusters)
if grep -qx watch-and-learn <<<"$clusters"; then
  kind export kubeconfig --name watch-and-learn
else
  kind create cluster --config kind.yaml --wait 2m
fi

helm upgrade --install traefik traefik --repo https://traefik.github.io/charts --version 41.3.0 \
  --kube-context kind-watch-and-learn --namespace traefik --create-namespace --values traefik-values.yaml --wait
