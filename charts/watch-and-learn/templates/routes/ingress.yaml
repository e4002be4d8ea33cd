{{- $ingress := .Values.ingress }}
{{- if $ingress.enabled }}
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  {{- include "wl.metadata" (list $ "ingress") | nindent 2 }}
  {{- with $ingress.annotations }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
spec:
  {{- with $ingress.className }}
  ingressClassName: {{ quote . }}
  {{- end }}
  {{- if or $ingress.tls.enabled $ingress.tls.secretName }}
  tls:
    - hosts: {{ list $ingress.host | compact | toJson }}
      {{- with $ingress.tls.secretName }}
      secretName: {{ quote . }}
      {{- end }}
  {{- end }}
  rules:
    - http:
        paths:
          {{- range include "wl.paths" $ | fromYamlArray }}
          - path: {{ .prefix }}
            pathType: Prefix
            backend:
              service:
                name: {{ include "wl.name" (list $ .component) }}
                port: { name: http }
          {{- end }}
      {{- with $ingress.host }}
      host: {{ quote . }}
      {{- end }}
{{- end }}
