{{/* The values of a component's pods, as JSON. */}}
{{- define "wl.podValues" -}}
{{ get (first .).Values (has (last .) (list "install" "test") | ternary "jobs" (last .)) | toJson }}
{{- end }}

{{/* No version label, so that a new chart restarts only the pods that it changes. */}}
{{- define "wl.podLabels" -}}
{{- $own := include "wl.podValues" . | fromJson -}}
{{- merge (include "wl.selector" . | fromYaml) $own.podLabels (first .).Values.commonLabels | toYaml -}}
{{- end }}

{{- define "wl.podMetadata" -}}
{{- $ := first . -}}
{{- $component := last . -}}
{{- /* A node autoscaler would otherwise keep every node with an emptyDir. It still obeys disruption budgets. */ -}}
{{- $annotations := dict "cluster-autoscaler.kubernetes.io/safe-to-evict" "true" -}}
{{- if has $component (list "agent" "operator") -}}
{{- $_ := set $annotations "checksum/defaults" (include "wl.defaultSettings" $ | sha256sum) -}}
{{- end -}}
{{- if and $.Values.existingSecret (has $component (list "agent" "operator" "browser")) -}}
{{- $version := include "wl.existingSecret" $ | fromJson | dig "metadata" "resourceVersion" "" -}}
{{- $_ := set $annotations "checksum/existing-secret" (print $.Values.existingSecret "/" $version | sha256sum) -}}
{{- end -}}
labels: {{- include "wl.podLabels" . | nindent 2 }}
annotations: {{- mergeOverwrite $annotations (include "wl.podValues" . | fromJson).podAnnotations | toYaml | nindent 2 }}
{{- end }}

{{/* Takes (list DEFAULTS OVERRIDES). An override replaces the whole field, and null removes it. */}}
{{- define "wl.overridden" -}}
{{- $result := first . -}}
{{- range $key, $value := last . -}}
{{- if kindIs "invalid" $value }}{{ $_ := unset $result $key }}{{ else }}{{ $_ := set $result $key $value }}{{ end -}}
{{- end -}}
{{- toYaml $result -}}
{{- end }}

{{- define "wl.podSpec" -}}
{{- $ := first . -}}
{{- $component := last . -}}
{{- $own := include "wl.podValues" . | fromJson -}}
{{- $user := has $component (list "mongodb" "redis") | ternary 999 1000 -}}
{{- $security := dict "runAsNonRoot" true "runAsUser" $user "runAsGroup" $user "fsGroup" $user "fsGroupChangePolicy" "OnRootMismatch" "seccompProfile" (dict "type" "RuntimeDefault") -}}
enableServiceLinks: false
{{- if has $component (list "agent" "operator" "install" "test") }}
serviceAccountName: {{ include "wl.name" . }}
automountServiceAccountToken: true
{{- else }}
automountServiceAccountToken: false
{{- end }}
securityContext: {{- include "wl.overridden" (list $security $own.podSecurityContext) | nindent 2 }}
{{- with $.Values.imagePullSecrets }}
imagePullSecrets: {{- toYaml . | nindent 2 }}
{{- end }}
{{- range $field := list "nodeSelector" "tolerations" "affinity" "topologySpreadConstraints" "priorityClassName" "runtimeClassName" }}
{{- with get $own $field }}
{{ $field }}: {{- toYaml . | nindent 2 }}
{{- end }}
{{- end }}
{{- if and (hasKey $own "replicas") (not $own.topologySpreadConstraints) }}
topologySpreadConstraints:
  - topologyKey: kubernetes.io/hostname
    maxSkew: 1
    whenUnsatisfiable: ScheduleAnyway
    labelSelector:
      matchLabels: {{- include "wl.selector" . | nindent 8 }}
{{- end }}
{{- end }}

{{/* Takes (list $ IMAGE COMPONENT). */}}
{{- define "wl.container" -}}
{{- $ := first . -}}
{{- $image := get $.Values.images (index . 1) -}}
{{- $own := include "wl.podValues" . | fromJson -}}
{{- $security := dict "allowPrivilegeEscalation" false "readOnlyRootFilesystem" true "capabilities" (dict "drop" (list "ALL")) -}}
image: {{ printf "%s:%s" $image.repository (include "wl.text" ($image.tag | default $.Chart.AppVersion)) | quote }}
imagePullPolicy: {{ $image.pullPolicy }}
terminationMessagePolicy: FallbackToLogsOnError
securityContext: {{- include "wl.overridden" (list $security $own.securityContext) | nindent 2 }}
resources: {{- $own.resources | default dict | toYaml | nindent 2 }}
{{- end }}

{{/* Takes (list PORT-NAME READY-PATH). */}}
{{- define "wl.httpProbes" -}}
{{- $port := first . -}}
startupProbe:
  httpGet: { path: /healthz, port: {{ $port }} }
  periodSeconds: 1
  timeoutSeconds: 5
  failureThreshold: 300
readinessProbe:
  httpGet: { path: {{ last . }}, port: {{ $port }} }
  periodSeconds: 5
  timeoutSeconds: 5
livenessProbe:
  httpGet: { path: /healthz, port: {{ $port }} }
  timeoutSeconds: 10
  failureThreshold: 6
{{- end }}

{{/* Takes a port's name. */}}
{{- define "wl.tcpProbes" -}}
startupProbe:
  tcpSocket: { port: {{ . }} }
  periodSeconds: 1
  failureThreshold: 600
readinessProbe:
  tcpSocket: { port: {{ . }} }
  timeoutSeconds: 5
livenessProbe:
  tcpSocket: { port: {{ . }} }
  timeoutSeconds: 5
  failureThreshold: 6
{{- end }}

{{/* A new pod is ready before an old one stops. */}}
{{- define "wl.rollingDeployment" -}}
revisionHistoryLimit: 3
strategy:
  rollingUpdate: { maxUnavailable: 0, maxSurge: 1 }
selector:
  matchLabels: {{- include "wl.selector" . | nindent 4 }}
{{- end }}

{{/* Takes (list $ RULES-AS-YAML ANNOTATIONS-AS-YAML COMPONENT): an account with rights in this namespace alone. */}}
{{- define "wl.account" -}}
{{- $ := first . -}}
{{- $metadata := include "wl.metadata" . -}}
{{- with index . 2 }}{{ $metadata = printf "%s\nannotations:%s" $metadata (nindent 2 .) }}{{ end -}}
apiVersion: v1
kind: ServiceAccount
metadata: {{- $metadata | nindent 2 }}
automountServiceAccountToken: false
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {{- $metadata | nindent 2 }}
rules: {{- index . 1 | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {{- $metadata | nindent 2 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: {{ include "wl.name" . }}
subjects:
  - kind: ServiceAccount
    name: {{ include "wl.name" . }}
    namespace: {{ $.Release.Namespace | quote }}
{{- end }}
