# For a small cluster on one machine. The ingress serves every host, so http://localhost works.
ingress:
  enabled: true

settings:
  WL_WARM_BROWSERS: 2

agent:
  drainSeconds: 2
  resources:
    requests: { cpu: 20m, memory: 128Mi }

browser:
  resources:
    requests: { cpu: 20m, memory: 128Mi }

web:
  replicas: 1

mongodb:
  persistence: { size: 1Gi }
  resources:
    requests: { cpu: 20m, memory: 128Mi }
