# Needs Skaffold 2.19 or later. k8s/up.sh makes a cluster for it.
apiVersion: skaffold/v4beta14
kind: Config
metadata:
  name: watch-and-learn
build:
  tagPolicy:
    inputDigest: {}
  local:
    useBuildkit: true
  artifacts:
    - image: watch-and-learn/agent
      docker: { target: agent }
    - image: watch-and-learn/browser
      docker: { target: browser }
    - image: watch-and-learn/operator
      docker: { target: operator }
    - image: watch-and-learn/web
      docker: { target: web }
deploy:
  helm:
    releases:
      - name: wl
        chartPath: charts/watch-and-learn
        namespace: watch-and-learn
        createNamespace: true
        wait: true
        valuesFiles: [k8s/values-dev.yaml]
        # Skaffold rewrites only `image:` fields, and the browser's image is in a ConfigMap.
        setValueTemplates:
          images.agent.repository: '{{.IMAGE_REPO_watch_and_learn_agent}}'
          images.agent.tag: '{{.IMAGE_TAG_watch_and_learn_agent}}'
          images.browser.repository: '{{.IMAGE_REPO_watch_and_learn_browser}}'
          images.browser.tag: '{{.IMAGE_TAG_watch_and_learn_browser}}'
          images.operator.repository: '{{.IMAGE_REPO_watch_and_learn_operator}}'
          images.operator.tag: '{{.IMAGE_TAG_watch_and_learn_operator}}'
          images.web.repository: '{{.IMAGE_REPO_watch_and_learn_web}}'
          images.web.tag: '{{.IMAGE_TAG_watch_and_learn_web}}'
