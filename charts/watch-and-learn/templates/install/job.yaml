{{- /* Secrets are made in the cluster and never by a template, so that rendering gives the same output each time. */}}
{{- define "wl.installHook" -}}
helm.sh/hook: pre-install,pre-upgrade,pre-rollback
{{- end }}

{{/* The job's rights and its policy come before it, and go however it ends. */}}
{{- define "wl.installSupportHook" -}}
{{ include "wl.installHook" . }}
helm.sh/hook-weight: "-1"
helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded,hook-failed
{{- end }}

{{- define "wl.installRules" -}}
- apiGroups: [""]
  resources: [secrets]
  resourceNames: [{{ include "wl.name" (list $ "generated") }}]
  verbs: [get, create, patch]
- apiGroups: [""]
  resources: [configmaps]
  resourceNames: [{{ include "wl.name" (list $ "public") }}]
  verbs: [create, patch]
{{- with .Values.existingSecret }}
- apiGroups: [""]
  resources: [secrets]
  resourceNames: [{{ quote . }}]
  verbs: [get]
{{- end }}
{{- end }}

{{- $this := list $ "install" }}
{{- range $component, $setting := dict "mongodb" "MONGODB_URI" "redis" "REDIS_URL" }}
{{- if not (or (get $.Values $component).enabled $.Values.existingSecret) }}
{{- fail (printf "With %s.enabled=false, existingSecret must name a Secret that has %s." $component $setting) }}
{{- end }}
{{- end }}
{{ include "wl.account" (list $ (include "wl.installRules" $) (include "wl.installSupportHook" $) "install") }}
{{- if .Values.networkPolicy.enabled }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "wl.metadata" $this | nindent 2 }}
  annotations: {{- include "wl.installSupportHook" $ | nindent 4 }}
spec:
  podSelector:
    matchLabels: {{- include "wl.selector" $this | nindent 6 }}
  policyTypes: [Ingress, Egress]
  egress: {{- include "wl.clusterEgress" $ | nindent 4 }}
{{- end }}
---
apiVersion: batch/v1
kind: Job
metadata:
  {{- include "wl.metadata" $this | nindent 2 }}
  annotations:
    {{- include "wl.installHook" $ | nindent 4 }}
    helm.sh/hook-weight: "0"
    # A failed job stays, since its log says what is wrong.
    helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
    helm.sh/hook-output-log-policy: hook-failed
spec:
  backoffLimit: 3
  activeDeadlineSeconds: 600
  ttlSecondsAfterFinished: 86400
  # A wrong setting stays wrong, so it is reported at once.
  podFailurePolicy:
    rules:
      - action: FailJob
        onExitCodes: { operator: In, values: [2] }
  template:
    metadata: {{- include "wl.podMetadata" $this | nindent 6 }}
    spec:
      {{- include "wl.podSpec" $this | nindent 6 }}
      restartPolicy: Never
      containers:
        - name: secrets
          {{- include "wl.container" (list $ "operator" "install") | nindent 10 }}
          args: [node, operator/dist/install.js, secrets]
          env:
            {{- $fixed := dict
              "NAMESPACE" .Release.Namespace
              "LABELS" (include "wl.releaseSelector" $ | fromYaml | toJson)
              "EXISTING_SECRET" .Values.existingSecret
              "GENERATED_SECRET" (include "wl.name" (list $ "generated"))
              "PUBLIC_CONFIG_MAP" (include "wl.name" (list $ "public"))
              "MONGODB_HOST" (.Values.mongodb.enabled | ternary (include "wl.name" (list $ "mongodb")) "")
              "REDIS_HOST" (.Values.redis.enabled | ternary (include "wl.name" (list $ "redis")) "")
              "PROXY_IS_PASSED" (include "wl.proxyIsInSecret" $ | empty | not)
              "VALUES" (merge (include "wl.browserSettings" $ | fromJson) (include "wl.settingsFor" (list $ "agent") | fromJson) | toJson) }}
            {{- include "wl.env" (list "{}" $fixed) | nindent 12 }}
