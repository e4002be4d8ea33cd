# Opens a browser, which appears in its owner's UI.
apiVersion: watchandlearn.dev/v1alpha1
kind: BrowserSession
metadata:
  name: sample
spec:
  owner: admin@example.com
