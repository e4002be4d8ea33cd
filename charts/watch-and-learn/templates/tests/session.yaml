{{- define "wl.testRules" -}}
- apiGroups: [watchandlearn.dev]
  resources: [browsersessions]
  verbs: [get]
- apiGroups: [""]
  resources: [pods]
  verbs: [list]
- apiGroups: [""]
  resources: [pods]
  resourceNames: [{{ include "wl.name" (list $ "test") }}]
  # Some clusters let only those who may delete an object set its owner.
  verbs: [patch, delete]
- apiGroups: [""]
  resources: [configmaps]
  resourceNames: [{{ include "wl.name" (list $ "operator") }}]
  verbs: [get]
{{- end }}

{{- $this := list $ "test" }}
{{ include "wl.account" (list $ (include "wl.testRules" $) "" "test") }}
---
# It stays, for `helm test --logs`, and gives itself an owner that an uninstall deletes.
apiVersion: v1
kind: Pod
metadata:
  name: {{ include "wl.name" $this }}
  namespace: {{ quote .Release.Namespace }}
  labels: {{- include "wl.podLabels" $this | nindent 4 }}
  annotations:
    helm.sh/hook: test
    helm.sh/hook-delete-policy: before-hook-creation
    helm.sh/hook-output-log-policy: hook-succeeded,hook-failed
    {{- with .Values.jobs.podAnnotations }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
spec:
  {{- include "wl.podSpec" $this | nindent 2 }}
  restartPolicy: Never
  activeDeadlineSeconds: 600
  containers:
    - name: test
      {{- include "wl.container" (list $ "operator" "test") | nindent 6 }}
      args: [node, operator/dist/install.js, test]
      env:
        {{- $fixed := dict
          "NAMESPACE" .Release.Namespace
          "POD_NAME" (include "wl.name" $this)
          "OWNER_CONFIG_MAP" (include "wl.name" (list $ "operator"))
          "AGENT_URL" (printf "http://%s:3000" (include "wl.name" (list $ "agent")))
          "WEB_SELECTOR" (printf "app.kubernetes.io/instance=%s,app.kubernetes.io/component=web" .Release.Name)
          "HAS_POLICY" .Values.networkPolicy.enabled
          "REQUIRE_POLICY" .Values.tests.requireNetworkPolicy }}
        {{- include "wl.env" (list "{}" $fixed) | nindent 8 }}
        - name: GENERATED_TOKEN
          valueFrom:
            secretKeyRef: { name: {{ include "wl.name" (list $ "generated") }}, key: WL_ADMIN_TOKEN, optional: true }
        {{- with .Values.existingSecret }}
        - name: GIVEN_TOKEN
          valueFrom:
            secretKeyRef: { name: {{ quote . }}, key: WL_ADMIN_TOKEN, optional: true }
        {{- end }}
