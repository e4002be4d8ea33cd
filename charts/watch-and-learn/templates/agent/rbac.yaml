{{- define "wl.agentRules" -}}
- apiGroups: [watchandlearn.dev]
  resources: [browsersessions]
  verbs: [get, list, watch, create, patch, delete]
{{- end }}
{{ include "wl.account" (list $ (include "wl.agentRules" $) "" "agent") }}
