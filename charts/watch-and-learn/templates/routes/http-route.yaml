{{- $route := .Values.httpRoute }}
{{- if $route.enabled }}
{{- if not $route.parentRefs }}{{ fail "httpRoute.parentRefs must name a Gateway." }}{{ end }}
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  {{- include "wl.metadata" (list $ "route") | nindent 2 }}
  {{- with $route.annotations }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
spec:
  parentRefs: {{- toYaml $route.parentRefs | nindent 4 }}
  {{- with $route.hostnames }}
  hostnames: {{- toYaml . | nindent 4 }}
  {{- end }}
  rules:
    {{- range include "wl.paths" $ | fromYamlArray }}
    - matches:
        - path: { type: PathPrefix, value: {{ .prefix }} }
      backendRefs:
        - { name: {{ include "wl.name" (list $ .component) }}, port: 3000 }
      {{- if and (eq .component "agent") $route.requestTimeout }}
      # Some gateways give up after 15 s, which is less than a request may wait.
      timeouts: { request: {{ quote $route.requestTimeout }} }
      {{- end }}
    {{- end }}
{{- end }}
