apiVersion: v1
kind: Namespace
metadata:
  name: watch-and-learn
  labels:
    pod-security.kubernetes.io/enforce: restricted
