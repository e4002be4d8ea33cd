# For Traefik's chart on kind, which has no load balancer. kind.yaml publishes the node port.
service:
  spec:
    type: NodePort
ports:
  web:
    nodePort: 30080
