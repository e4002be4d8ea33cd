{{/* Which Service answers each path prefix. */}}
{{- define "wl.paths" -}}
- { prefix: /api, component: agent }
- { prefix: /mcp, component: agent }
- { prefix: /healthz, component: agent }
- { prefix: /readyz, component: agent }
- { prefix: /, component: web }
{{- end }}
