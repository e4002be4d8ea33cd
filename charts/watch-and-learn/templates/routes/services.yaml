{{- range $component := list "agent" "web" }}
{{- $service := (get $.Values $component).service }}
---
apiVersion: v1
kind: Service
metadata:
  {{- include "wl.metadata" (list $ $component) | nindent 2 }}
  {{- with $service.annotations }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
spec:
  type: {{ $service.type }}
  selector: {{- include "wl.selector" (list $ $component) | nindent 4 }}
  ports: [{ name: http, port: 3000, targetPort: http }]
{{- end }}
