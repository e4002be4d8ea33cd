{{- $this := list $ "operator" }}
apiVersion: apps/v1
kind: Deployment
metadata: {{- include "wl.metadata" $this | nindent 2 }}
spec:
  replicas: {{ .Values.operator.replicas }}
  {{- include "wl.rollingDeployment" $this | nindent 2 }}
  template:
    metadata: {{- include "wl.podMetadata" $this | nindent 6 }}
    spec:
      {{- include "wl.podSpec" $this | nindent 6 }}
      containers:
        - name: operator
          {{- include "wl.container" (list $ "operator" "operator") | nindent 10 }}
          ports: [{ name: metrics, containerPort: 9090 }]
          envFrom:
            - configMapRef: { name: {{ include "wl.name" (list $ "defaults") }} }
            - configMapRef: { name: {{ include "wl.name" (list $ "public") }} }
          env:
            {{- $fixed := dict "WL_KUBERNETES_NAMESPACE" .Release.Namespace "WL_OPERATOR_NAME" (include "wl.name" $this) "WL_METRICS_PORT" 9090 }}
            {{- include "wl.env" (list (include "wl.settingsFor" $this) $fixed) | nindent 12 }}
          {{- include "wl.httpProbes" (list "metrics" "/readyz") | nindent 10 }}
          volumeMounts: [{ name: tmp, mountPath: /tmp }]
      volumes: [{ name: tmp, emptyDir: {} }]
