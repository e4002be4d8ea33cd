{{/* Short enough for the longest suffix, and for a StatefulSet's revision label. */}}
{{- define "wl.fullname" -}}
{{- $name := contains .Chart.Name .Release.Name | ternary .Release.Name (printf "%s-%s" .Release.Name .Chart.Name) -}}
{{- .Values.fullnameOverride | default $name | replace "." "-" | trunc 44 | trimAll "-" -}}
{{- end }}

{{/* Most helpers take (list $ COMPONENT). */}}
{{- define "wl.name" -}}
{{ include "wl.fullname" (first .) }}-{{ last . }}
{{- end }}

{{- define "wl.releaseSelector" -}}
app.kubernetes.io/name: watch-and-learn
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "wl.selector" -}}
{{ include "wl.releaseSelector" (first .) }}
app.kubernetes.io/component: {{ last . }}
{{- end }}

{{- define "wl.labels" -}}
{{- $ := first . -}}
{{- $labels := include "wl.selector" . | fromYaml -}}
{{- $_ := set $labels "app.kubernetes.io/version" $.Chart.AppVersion -}}
{{- $_ := set $labels "app.kubernetes.io/managed-by" $.Release.Service -}}
{{- $_ := set $labels "helm.sh/chart" (printf "%s-%s" $.Chart.Name $.Chart.Version | replace "+" "_") -}}
{{- merge $labels $.Values.commonLabels | toYaml -}}
{{- end }}

{{- define "wl.metadata" -}}
name: {{ include "wl.name" . }}
namespace: {{ (first .).Release.Namespace | quote }}
labels: {{- include "wl.labels" . | nindent 2 }}
{{- end }}

{{/* Helm reads a file's numbers as floats, which would print as 1e+06. */}}
{{- define "wl.text" -}}
{{ kindIs "string" . | ternary . (toJson .) }}
{{- end }}

{{/* Who owns the CRD, if it exists and is not this release's. */}}
{{- define "wl.otherCrdOwner" -}}
{{- with lookup "apiextensions.k8s.io/v1" "CustomResourceDefinition" "" "browsersessions.watchandlearn.dev" -}}
{{- $name := dig "metadata" "annotations" "meta.helm.sh/release-name" "" . -}}
{{- $namespace := dig "metadata" "annotations" "meta.helm.sh/release-namespace" "" . -}}
{{- if not $name -}}
a tool other than Helm
{{- else if or (ne $name $.Release.Name) (ne $namespace $.Release.Namespace) -}}
the release {{ $name }} in {{ $namespace }}
{{- end -}}
{{- end -}}
{{- end }}
