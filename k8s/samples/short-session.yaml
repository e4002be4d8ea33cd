# Ends after five minutes without use, and after an hour in any case.
apiVersion: watchandlearn.dev/v1alpha1
kind: BrowserSession
metadata:
  name: short
spec:
  owner: admin@example.com
  idleSeconds: 300
  lifetimeSeconds: 3600
