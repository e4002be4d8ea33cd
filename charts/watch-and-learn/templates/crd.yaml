{{- /* A template, because Helm never upgrades what is in crds/. */}}
{{- if and .Values.crds.install (not (include "wl.otherCrdOwner" .)) }}
{{- $crd := .Files.Get "generated/crd.yaml" | fromYaml }}
{{- /* Deleting it would end the sessions of every release. */}}
{{- $keep := dict "helm.sh/resource-policy" "keep" "argocd.argoproj.io/sync-options" "Delete=false,Prune=false" }}
{{- $labels := include "wl.labels" (list . "crd") | fromYaml }}
{{ merge $crd (dict "metadata" (dict "annotations" $keep "labels" $labels)) | toYaml }}
{{- end }}
