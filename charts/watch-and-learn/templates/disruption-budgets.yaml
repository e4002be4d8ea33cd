{{- range $component := list "agent" "operator" "web" }}
{{- $budget := (get $.Values $component).podDisruptionBudget }}
{{- if $budget.enabled }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {{- include "wl.metadata" (list $ $component) | nindent 2 }}
spec:
  maxUnavailable: {{ $budget.maxUnavailable }}
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {{- include "wl.selector" (list $ $component) | nindent 6 }}
{{- end }}
{{- end }}
{{- if .Values.browser.podDisruptionBudget.enabled }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {{- include "wl.metadata" (list $ "browser") | nindent 2 }}
spec:
  # All of them. For pods with no built-in controller, Kubernetes takes only a plain minAvailable.
  minAvailable: 1000000
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {{- include "wl.selector" (list $ "browser") | nindent 6 }}
    matchExpressions: [{ key: watchandlearn.dev/session, operator: Exists }]
{{- end }}
