kind: Cluster
apiVersion: kind.x-k8s.io/v1alpha4
name: watch-and-learn
nodes:
  - role: control-plane
    extraPortMappings:
      # Traefik's node port, for this machine only.
      - { containerPort: 30080, hostPort: 8080, listenAddress: 127.0.0.1 }
