{{- /* Services of their own, so that no route or load balancer can lead to the metrics. */}}
{{- range $component := list "agent" "operator" }}
---
apiVersion: v1
kind: Service
metadata: {{- include "wl.metadata" (list $ (print $component "-metrics")) | nindent 2 }}
spec:
  clusterIP: None
  selector: {{- include "wl.selector" (list $ $component) | nindent 4 }}
  ports: [{ name: metrics, port: 9090, targetPort: metrics }]
{{- end }}
{{- if .Values.serviceMonitor.enabled }}
{{- $metadata := include "wl.metadata" (list $ "metrics") | fromYaml }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata: {{- merge $metadata (dict "labels" .Values.serviceMonitor.labels) | toYaml | nindent 2 }}
spec:
  selector:
    matchLabels: {{- include "wl.releaseSelector" $ | nindent 6 }}
    matchExpressions: [{ key: app.kubernetes.io/component, operator: In, values: [agent-metrics, operator-metrics] }]
  endpoints:
    - port: metrics
      path: /metrics
      interval: {{ quote .Values.serviceMonitor.interval }}
{{- end }}
