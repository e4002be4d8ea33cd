apiVersion: v1
kind: ConfigMap
metadata: {{- include "wl.metadata" (list $ "defaults") | nindent 2 }}
data: {{- include "wl.defaultSettings" $ | nindent 2 }}
