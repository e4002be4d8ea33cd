{{- if .Values.redis.enabled }}
{{- $this := list $ "redis" }}
apiVersion: v1
kind: Service
metadata: {{- include "wl.metadata" $this | nindent 2 }}
spec:
  selector: {{- include "wl.selector" $this | nindent 4 }}
  ports: [{ name: redis, port: 6379, targetPort: redis }]
---
apiVersion: apps/v1
kind: Deployment
metadata: {{- include "wl.metadata" $this | nindent 2 }}
spec:
  replicas: 1
  # With two at once, agent replicas would not hear each other.
  strategy: { type: Recreate }
  selector:
    matchLabels: {{- include "wl.selector" $this | nindent 6 }}
  template:
    metadata: {{- include "wl.podMetadata" $this | nindent 6 }}
    spec:
      {{- include "wl.podSpec" $this | nindent 6 }}
      containers:
        - name: redis
          {{- include "wl.container" (list $ "redis" "redis") | nindent 10 }}
          # Through a file, which keeps the password out of the process list.
          command:
            - sh
            - -ec
            - |
              (umask 077; printf 'requirepass "%s"\n' "$REDIS_PASSWORD" >/tmp/redis.conf)
              exec redis-server /tmp/redis.conf --dir /tmp --save ''
          env: {{- include "wl.generatedEnv" (list $ "REDIS_PASSWORD") | nindent 12 }}
          ports: [{ name: redis, containerPort: 6379 }]
          {{- include "wl.tcpProbes" "redis" | nindent 10 }}
          volumeMounts: [{ name: tmp, mountPath: /tmp }]
      volumes: [{ name: tmp, emptyDir: {} }]
{{- end }}
