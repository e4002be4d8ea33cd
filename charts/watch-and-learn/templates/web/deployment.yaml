{{- $this := list $ "web" }}
apiVersion: apps/v1
kind: Deployment
metadata: {{- include "wl.metadata" $this | nindent 2 }}
spec:
  replicas: {{ .Values.web.replicas }}
  {{- include "wl.rollingDeployment" $this | nindent 2 }}
  template:
    metadata: {{- include "wl.podMetadata" $this | nindent 6 }}
    spec:
      {{- include "wl.podSpec" $this | nindent 6 }}
      containers:
        - name: web
          {{- include "wl.container" (list $ "web" "web") | nindent 10 }}
          ports: [{ name: http, containerPort: 3000 }]
          env: [{ name: WL_HOST, value: {{ include "wl.listenAddress" $ | quote }} }]
          {{- include "wl.httpProbes" (list "http" "/healthz") | nindent 10 }}
          volumeMounts: [{ name: tmp, mountPath: /tmp }]
      volumes: [{ name: tmp, emptyDir: {} }]
