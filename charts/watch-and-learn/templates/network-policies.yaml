{{- if .Values.networkPolicy.enabled }}
{{- $agent := include "wl.peer" (list $ "agent") }}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {{- include "wl.metadata" (list $ "default-deny") | nindent 2 }}
spec:
  podSelector:
    matchLabels: {{- include "wl.releaseSelector" $ | nindent 6 }}
    # The install job brings its own policy. It must also run, with none, in the upgrade that removes this one.
    matchExpressions: [{ key: app.kubernetes.io/component, operator: NotIn, values: [install] }]
  policyTypes: [Ingress, Egress]
---
{{- $closed := printf "%s %s" (include "wl.alwaysClosed" $) (join " " .Values.networkPolicy.closedNetworks) }}
{{- $public := include "wl.ipBlocks" (list (include "wl.internet" $) (printf "%s %s" (include "wl.notPublic" $) $closed)) }}
{{- $allowed := include "wl.ipBlocks" (list (include "wl.browserSetting" (list $ "WL_ALLOWED_NETWORKS")) $closed) }}
{{- $proxy := include "wl.proxy" $ | fromJson }}
{{ include "wl.policy" (list $ "browser") }}
  ingress:
    - from: {{- $agent | nindent 8 }}
      ports: [{ port: 8080 }]
  egress:
    {{- include "wl.dnsEgress" $ | nindent 4 }}
    {{- range list $public $allowed }}
    {{- with fromJsonArray . }}
    - to: {{- toYaml . | nindent 8 }}
    {{- end }}
    {{- end }}
    {{- with include "wl.ipBlocks" (list ($proxy.cidr | default "") (include "wl.alwaysClosed" $)) | fromJsonArray }}
    - to: {{- toYaml . | nindent 8 }}
      ports: [{ port: {{ $proxy.port }} }]
    {{- end }}
    {{- with .Values.networkPolicy.browserEgress }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
---
{{ include "wl.policy" (list $ "agent") }}
  ingress:
    {{- include "wl.publicIngress" $ | nindent 4 }}
    {{- include "wl.metricsIngress" $ | nindent 4 }}
  egress:
    {{- include "wl.clusterEgress" $ | nindent 4 }}
    {{- range $component, $port := dict "browser" 8080 "mongodb" 27017 "redis" 6379 }}
    - to: {{- include "wl.peer" (list $ $component) | nindent 8 }}
      ports: [{ port: {{ $port }} }]
    {{- end }}
    {{- with .Values.networkPolicy.agentEgress }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
---
{{ include "wl.policy" (list $ "operator") }}
  {{- with include "wl.metricsIngress" $ }}
  ingress: {{- . | nindent 4 }}
  {{- end }}
  egress: {{- include "wl.clusterEgress" $ | nindent 4 }}
---
{{ include "wl.policy" (list $ "web") }}
  ingress: {{- include "wl.publicIngress" $ | nindent 4 }}
{{- range $component, $port := dict "mongodb" 27017 "redis" 6379 }}
{{- if (get $.Values $component).enabled }}
---
{{ include "wl.policy" (list $ $component) }}
  ingress:
    - from: {{- $agent | nindent 8 }}
      ports: [{ port: {{ $port }} }]
{{- end }}
{{- end }}
---
# The test may call a browser pod, which must not answer, and may not call the UI, which would.
{{ include "wl.policy" (list $ "test") }}
  egress:
    {{- include "wl.clusterEgress" $ | nindent 4 }}
    - to: {{- $agent | nindent 8 }}
      ports: [{ port: 3000 }]
    - to: {{- include "wl.peer" (list $ "browser") | nindent 8 }}
      ports: [{ port: 8080 }]
{{- end }}
