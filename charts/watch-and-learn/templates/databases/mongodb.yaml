{{- if .Values.mongodb.enabled }}
{{- $this := list $ "mongodb" }}
{{- $volume := .Values.mongodb.persistence }}
apiVersion: v1
kind: Service
metadata: {{- include "wl.metadata" $this | nindent 2 }}
spec:
  selector: {{- include "wl.selector" $this | nindent 4 }}
  ports: [{ name: mongodb, port: 27017, targetPort: mongodb }]
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {{- include "wl.metadata" $this | nindent 2 }}
spec:
  serviceName: {{ include "wl.name" $this }}
  replicas: 1
  # Lets a corrected spec replace a pod that never became ready.
  podManagementPolicy: Parallel
  selector:
    matchLabels: {{- include "wl.selector" $this | nindent 6 }}
  template:
    metadata: {{- include "wl.podMetadata" $this | nindent 6 }}
    spec:
      {{- include "wl.podSpec" $this | nindent 6 }}
      terminationGracePeriodSeconds: 60
      containers:
        - name: mongodb
          {{- include "wl.container" (list $ "mongodb" "mongodb") | nindent 10 }}
          # mongod refuses a key file that its group can read, as it could a mounted Secret.
          command:
            - sh
            - -ec
            - |
              (umask 077; printf %s "$MONGODB_SERVER_KEY" >/tmp/key)
              exec mongod --dbpath /data/db --bind_ip_all {{- if .Values.ipv6 }} --ipv6{{ end }} --quiet \
                --auth --keyFile /tmp/key --setParameter enableLocalhostAuthBypass=false
          env: {{- include "wl.generatedEnv" (list $ "MONGODB_SERVER_KEY") | nindent 12 }}
          ports: [{ name: mongodb, containerPort: 27017 }]
          {{- include "wl.tcpProbes" "mongodb" | nindent 10 }}
          volumeMounts:
            - { name: data, mountPath: /data/db }
            - { name: tmp, mountPath: /tmp }
      volumes:
        - { name: tmp, emptyDir: {} }
        {{- with $volume.existingClaim }}
        - name: data
          persistentVolumeClaim: { claimName: {{ quote . }} }
        {{- end }}
  {{- if not $volume.existingClaim }}
  volumeClaimTemplates:
    - apiVersion: v1
      kind: PersistentVolumeClaim
      metadata: { name: data }
      spec:
        accessModes: [ReadWriteOnce]
        {{- with $volume.storageClass }}
        storageClassName: {{ quote . }}
        {{- end }}
        resources:
          requests: { storage: {{ $volume.size }} }
  {{- end }}
{{- end }}
