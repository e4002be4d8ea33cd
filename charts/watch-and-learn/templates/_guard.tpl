{{/* What the address guard is told: in browser pods for pages, and in the agent service for webhooks. */}}

{{/* Closed even where the allowed networks take in the cluster's own. */}}
{{- define "wl.ownServices" -}}
{{- $services := list -}}
{{- range $name, $port := dict "agent" 3000 "web" 3000 "agent-metrics" 9090 "operator-metrics" 9090 "mongodb" 27017 "redis" 6379 -}}
{{- if dig $name "enabled" true $.Values.AsMap -}}
{{- $services = append $services (printf "%s:%d" (include "wl.name" (list $ $name)) $port) -}}
{{- end -}}
{{- end -}}
{{ join "," $services }}
{{- end }}

{{/* The agent service's settings as JSON, with the browsers' rules for the network. */}}
{{- define "wl.agentSettings" -}}
{{- $browser := include "wl.browserSettings" . | fromJson -}}
{{- $rules := pick $browser "WL_ALLOWED_NETWORKS" "WL_ALLOWED_DOMAINS" "WL_DENIED_DOMAINS" "WL_OUTBOUND_PROXY" "WL_NO_PROXY" "WL_EXTRA_CA_FILE" -}}
{{- mergeOverwrite (include "wl.settingsFor" (list . "agent") | fromJson) $rules | toJson -}}
{{- end }}

{{- define "wl.extraCaMount" -}}
{{- if or .Values.browser.extraCa.configMap .Values.browser.extraCa.secret -}}
- { name: extra-ca, mountPath: /etc/extra-ca, readOnly: true }
{{- end }}
{{- end }}

{{- define "wl.extraCaVolume" -}}
{{- $ca := .Values.browser.extraCa -}}
{{- with or $ca.configMap $ca.secret -}}
- name: extra-ca
  projected:
    sources:
      - {{ empty $ca.secret | ternary "configMap" "secret" }}:
          name: {{ quote . }}
          items: [{ key: {{ quote $ca.key }}, path: ca.crt }]
{{- end }}
{{- end }}
