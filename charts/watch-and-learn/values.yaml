# Made by npm run generate from scripts/generate/chart-values.ts.

# Container images.
images:
  # The agent service.
  agent:
    # The image's name, with its registry.
    repository: watch-and-learn/agent
    # By default the chart's appVersion. It may end in @sha256:….
    tag: ""
    # IfNotPresent, Always or Never.
    pullPolicy: IfNotPresent
  # Browser pods.
  browser:
    # The image's name, with its registry.
    repository: watch-and-learn/browser
    # By default the chart's appVersion. It may end in @sha256:….
    tag: ""
    # IfNotPresent, Always or Never.
    pullPolicy: IfNotPresent
  # The operator, and the chart's jobs.
  operator:
    # The image's name, with its registry.
    repository: watch-and-learn/operator
    # By default the chart's appVersion. It may end in @sha256:….
    tag: ""
    # IfNotPresent, Always or Never.
    pullPolicy: IfNotPresent
  # The UI.
  web:
    # The image's name, with its registry.
    repository: watch-and-learn/web
    # By default the chart's appVersion. It may end in @sha256:….
    tag: ""
    # IfNotPresent, Always or Never.
    pullPolicy: IfNotPresent
  # MongoDB.
  mongodb:
    # The image's name, with its registry.
    repository: mongo
    # 8 can move to a series that does not open your volume. In production, pin the one that mongod --version shows in the pod, in quotes, such as "8.0". It may end in @sha256:….
    tag: "8"
    # IfNotPresent, Always or Never.
    pullPolicy: IfNotPresent
  # Redis.
  redis:
    # The image's name, with its registry.
    repository: redis
    # It may end in @sha256:….
    tag: "8"
    # IfNotPresent, Always or Never.
    pullPolicy: IfNotPresent

# Secrets for pulling images, each as name: NAME.
imagePullSecrets: []

# A Secret whose keys are settings. The secrets that it leaves out are generated.
existingSecret: ""

# Any settings that are not secret, such as WL_WARM_BROWSERS: 2. Each goes to the pods that read it, and wins over existingSecret.
settings: {}

# An Ingress, for any controller.
ingress:
  # Makes the Ingress.
  enabled: false
  # By default the cluster's.
  className: ""
  # Empty serves every host. WL_PUBLIC_URL follows from it unless it is set.
  host: ""
  # The Ingress's annotations. The default lifts ingress-nginx's limit of 1 MB, as the agent service has its own.
  annotations:
    nginx.ingress.kubernetes.io/proxy-body-size: "0"
    nginx.ingress.kubernetes.io/proxy-request-buffering: "off"
  # HTTPS.
  tls:
    # Serves HTTPS. Naming a Secret also turns it on.
    enabled: false
    # The certificate's Secret. Empty uses the controller's default certificate.
    secretName: ""

# A Gateway API route.
httpRoute:
  # Makes the HTTPRoute.
  enabled: false
  # The Gateways that it attaches to.
  parentRefs: []
  # WL_PUBLIC_URL is https:// and the first of these, unless it is set.
  hostnames: []
  # How long the agent service may take to answer; 0s is no limit. Empty leaves the field out, as GKE's Gateway needs.
  requestTimeout: 0s
  # The HTTPRoute's annotations.
  annotations: {}

# The agent service: the API, runs and streams.
agent:
  # How many pods.
  replicas: 2
  # Limits what a node drain takes at once.
  podDisruptionBudget:
    # Makes a PodDisruptionBudget.
    enabled: true
    # A number or a percentage.
    maxUnavailable: 1
  # Scales on CPU use, in place of replicas.
  autoscaling:
    # Makes a HorizontalPodAutoscaler. Raise the CPU request first: the target is a share of it.
    enabled: false
    # The fewest pods.
    minReplicas: 2
    # The most pods.
    maxReplicas: 6
    # The average use to aim for.
    targetCPUUtilizationPercentage: 80
  # How long a stopping pod still serves while the ingress learns that it is leaving.
  drainSeconds: 5
  # Its Service, on port 3000.
  service:
    # ClusterIP, NodePort or LoadBalancer.
    type: ClusterIP
    # The Service's annotations.
    annotations: {}
  # More environment variables, as in a container.
  extraEnv: []
  # More volumes.
  extraVolumes: []
  # Where to mount them.
  extraVolumeMounts: []
  # Requests and limits of each pod.
  resources:
    requests:
      cpu: 50m
      memory: 320Mi
    limits:
      memory: 1Gi
  # Labels that its nodes must have.
  nodeSelector: {}
  # Taints that it tolerates.
  tolerations: []
  # Node and pod affinity.
  affinity: {}
  # When empty, replicas prefer different nodes.
  topologySpreadConstraints: []
  # Its PriorityClass.
  priorityClassName: ""
  # Its RuntimeClass, such as gVisor or Kata for browsers.
  runtimeClassName: ""
  # More labels.
  podLabels: {}
  # More annotations.
  podAnnotations: {}
  # Merged over the default: a fixed non-root user and RuntimeDefault seccomp.
  podSecurityContext: {}
  # Merged over the default: a read-only root, no capabilities and no privilege escalation.
  securityContext: {}

# Browser pods: one for each session, and the warm pool. A change leaves live sessions alone.
browser:
  # Private CIDRs that pages may reach (WL_ALLOWED_NETWORKS). Link-local stays closed.
  allowedNetworks: []
  # If any, the only domains that pages may reach (WL_ALLOWED_DOMAINS).
  allowedDomains: []
  # Domains that pages may not reach (WL_DENIED_DOMAINS).
  deniedDomains: []
  # The most tabs in a session (WL_MAX_TABS); 0 leaves the setting's default.
  maxTabs: 0
  # A proxy for pages' traffic.
  proxy:
    # Its address, with no password (WL_OUTBOUND_PROXY). See networkPolicy.browserEgress.
    url: ""
    # Says that existingSecret has WL_OUTBOUND_PROXY, which may hold a password. Needed only with helm template.
    inExistingSecret: false
    # What is reached directly (WL_NO_PROXY).
    noProxy: []
  # More certificate authorities for pages to trust (WL_EXTRA_CA_FILE).
  extraCa:
    # A ConfigMap that holds them, as PEM.
    configMap: ""
    # Or a Secret. Only key is mounted.
    secret: ""
    # Their key in it.
    key: ca.crt
  # Chromium's own sandbox: auto uses it where it can start, required fails elsewhere, and off never tries.
  sandbox: auto
  # The size of /dev/shm. What is used of it counts against the memory limit.
  sharedMemory: 512Mi
  # The size of /tmp, which holds Chromium's profile and downloads.
  scratchSize: 4Gi
  # A session cannot move to another node: evicting its pod fails it.
  podDisruptionBudget:
    # Makes drains and node autoscalers wait for live sessions to end. Warm pods never hold them up.
    enabled: true
  # Settings for browser pods alone.
  settings: {}
  # More environment variables, as in a container.
  extraEnv: []
  # More volumes.
  extraVolumes: []
  # Where to mount them.
  extraVolumeMounts: []
  # Requests and limits of each pod.
  resources:
    requests:
      cpu: 100m
      memory: 384Mi
    limits:
      memory: 2Gi
  # Labels that its nodes must have.
  nodeSelector: {}
  # Taints that it tolerates.
  tolerations: []
  # Node and pod affinity.
  affinity: {}
  # When empty, replicas prefer different nodes.
  topologySpreadConstraints: []
  # Its PriorityClass.
  priorityClassName: ""
  # Its RuntimeClass, such as gVisor or Kata for browsers.
  runtimeClassName: ""
  # More labels.
  podLabels: {}
  # More annotations.
  podAnnotations: {}
  # Merged over the default: a fixed non-root user and RuntimeDefault seccomp.
  podSecurityContext: {}
  # Merged over the default: a read-only root, no capabilities and no privilege escalation.
  securityContext: {}

# The operator. One replica leads, and the rest stand by.
operator:
  # How many pods.
  replicas: 2
  # Limits what a node drain takes at once.
  podDisruptionBudget:
    # Makes a PodDisruptionBudget.
    enabled: true
    # A number or a percentage.
    maxUnavailable: 1
  # Requests and limits of each pod.
  resources:
    requests:
      cpu: 10m
      memory: 128Mi
    limits:
      memory: 512Mi
  # Labels that its nodes must have.
  nodeSelector: {}
  # Taints that it tolerates.
  tolerations: []
  # Node and pod affinity.
  affinity: {}
  # When empty, replicas prefer different nodes.
  topologySpreadConstraints: []
  # Its PriorityClass.
  priorityClassName: ""
  # Its RuntimeClass, such as gVisor or Kata for browsers.
  runtimeClassName: ""
  # More labels.
  podLabels: {}
  # More annotations.
  podAnnotations: {}
  # Merged over the default: a fixed non-root user and RuntimeDefault seccomp.
  podSecurityContext: {}
  # Merged over the default: a read-only root, no capabilities and no privilege escalation.
  securityContext: {}

# The UI's files.
web:
  # How many pods.
  replicas: 2
  # Limits what a node drain takes at once.
  podDisruptionBudget:
    # Makes a PodDisruptionBudget.
    enabled: true
    # A number or a percentage.
    maxUnavailable: 1
  # Its Service, on port 3000.
  service:
    # ClusterIP, NodePort or LoadBalancer.
    type: ClusterIP
    # The Service's annotations.
    annotations: {}
  # Requests and limits of each pod.
  resources:
    requests:
      cpu: 10m
      memory: 48Mi
    limits:
      memory: 256Mi
  # Labels that its nodes must have.
  nodeSelector: {}
  # Taints that it tolerates.
  tolerations: []
  # Node and pod affinity.
  affinity: {}
  # When empty, replicas prefer different nodes.
  topologySpreadConstraints: []
  # Its PriorityClass.
  priorityClassName: ""
  # Its RuntimeClass, such as gVisor or Kata for browsers.
  runtimeClassName: ""
  # More labels.
  podLabels: {}
  # More annotations.
  podAnnotations: {}
  # Merged over the default: a fixed non-root user and RuntimeDefault seccomp.
  podSecurityContext: {}
  # Merged over the default: a read-only root, no capabilities and no privilege escalation.
  securityContext: {}

# One MongoDB server, for users' data.
mongodb:
  # Turn it off to use the MONGODB_URI in existingSecret.
  enabled: true
  # Its volume, which an uninstall keeps.
  persistence:
    # Fixed at the first install; enlarge the claim itself later.
    size: 8Gi
    # By default the cluster's. Fixed at the first install.
    storageClass: ""
    # A PersistentVolumeClaim to use instead.
    existingClaim: ""
  # Requests and limits of each pod.
  resources:
    requests:
      cpu: 50m
      memory: 256Mi
    limits:
      memory: 2Gi
  # Labels that its nodes must have.
  nodeSelector: {}
  # Taints that it tolerates.
  tolerations: []
  # Node and pod affinity.
  affinity: {}
  # When empty, replicas prefer different nodes.
  topologySpreadConstraints: []
  # Its PriorityClass.
  priorityClassName: ""
  # Its RuntimeClass, such as gVisor or Kata for browsers.
  runtimeClassName: ""
  # More labels.
  podLabels: {}
  # More annotations.
  podAnnotations: {}
  # Merged over the default: a fixed non-root user and RuntimeDefault seccomp.
  podSecurityContext: {}
  # Merged over the default: a read-only root, no capabilities and no privilege escalation.
  securityContext: {}

# One Redis server. It holds nothing that needs a volume.
redis:
  # Turn it off to use the REDIS_URL in existingSecret.
  enabled: true
  # Requests and limits of each pod.
  resources:
    requests:
      cpu: 10m
      memory: 32Mi
    limits:
      memory: 256Mi
  # Labels that its nodes must have.
  nodeSelector: {}
  # Taints that it tolerates.
  tolerations: []
  # Node and pod affinity.
  affinity: {}
  # When empty, replicas prefer different nodes.
  topologySpreadConstraints: []
  # Its PriorityClass.
  priorityClassName: ""
  # Its RuntimeClass, such as gVisor or Kata for browsers.
  runtimeClassName: ""
  # More labels.
  podLabels: {}
  # More annotations.
  podAnnotations: {}
  # Merged over the default: a fixed non-root user and RuntimeDefault seccomp.
  podSecurityContext: {}
  # Merged over the default: a read-only root, no capabilities and no privilege escalation.
  securityContext: {}

# The pods that make the secrets and run helm test.
jobs:
  # Requests and limits of each pod.
  resources:
    requests:
      cpu: 10m
      memory: 128Mi
    limits:
      memory: 512Mi
  # Labels that its nodes must have.
  nodeSelector: {}
  # Taints that it tolerates.
  tolerations: []
  # Node and pod affinity.
  affinity: {}
  # When empty, replicas prefer different nodes.
  topologySpreadConstraints: []
  # Its PriorityClass.
  priorityClassName: ""
  # Its RuntimeClass, such as gVisor or Kata for browsers.
  runtimeClassName: ""
  # More labels.
  podLabels: {}
  # More annotations.
  podAnnotations: {}
  # Merged over the default: a fixed non-root user and RuntimeDefault seccomp.
  podSecurityContext: {}
  # Merged over the default: a read-only root, no capabilities and no privilege escalation.
  securityContext: {}

# Closes the release's pods to all traffic but what they need.
networkPolicy:
  # Makes the NetworkPolicies.
  enabled: true
  # Peers that may reach the agent service and the UI, such as the ingress. Empty is everyone.
  ingressFrom: []
  # Peers that may read metrics. Empty is nobody, or with a ServiceMonitor any pod but our own.
  metricsFrom: []
  # Peers that answer DNS.
  dns:
    - namespaceSelector:
        matchLabels:
          kubernetes.io/metadata.name: kube-system
      podSelector:
        matchLabels:
          k8s-app: kube-dns
  # Rules by which the agent service, the operator and the jobs reach the Kubernetes API. The default opens these ports at every address, link-local included, since on Cilium no ipBlock matches a node by default. Add to to narrow it.
  apiServerEgress:
    - ports:
        - port: 443
        - port: 6443
        - port: 8443
  # Rules by which the agent service reaches models, mail, sign-in, webhooks and outside databases.
  agentEgress:
    - to:
        - ipBlock:
            cidr: 0.0.0.0/0
            except:
              - 169.254.0.0/16
        - ipBlock:
            cidr: ::/0
            except:
              - fe80::/10
        - namespaceSelector: {}
  # More rules for browser pods. A private proxy needs one, unless its URL has an IP address.
  browserEgress: []
  # More CIDRs to close to browser pods, such as the cluster's own if they are public or allowed.
  closedNetworks: []

# For the Prometheus Operator.
serviceMonitor:
  # Makes a ServiceMonitor for the agent service and the operator.
  enabled: false
  # How often to scrape.
  interval: 30s
  # Labels by which your Prometheus finds it.
  labels: {}

# helm test.
tests:
  # Fails, rather than warns, where the cluster does not enforce NetworkPolicy.
  requireNetworkPolicy: false

# The BrowserSession definition, which the whole cluster shares and an uninstall keeps.
crds:
  # Installs and upgrades it, unless another release or tool already owns it.
  install: true

# Listens on IPv6 as well as IPv4. Needed where IPv6 is the only or the first family of pods.
ipv6: false

# Starts every object's name. By default RELEASE-watch-and-learn.
fullnameOverride: ""

# Labels for every object.
commonLabels: {}

# Unused. Helm passes it when this is another chart's dependency.
global: {}
