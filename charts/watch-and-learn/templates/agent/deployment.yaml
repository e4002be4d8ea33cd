{{- $this := list $ "agent" }}
{{- $agent := .Values.agent }}
apiVersion: apps/v1
kind: Deployment
metadata: {{- include "wl.metadata" $this | nindent 2 }}
spec:
  {{- if not $agent.autoscaling.enabled }}
  replicas: {{ $agent.replicas }}
  {{- end }}
  {{- include "wl.rollingDeployment" $this | nindent 2 }}
  template:
    metadata: {{- include "wl.podMetadata" $this | nindent 6 }}
    spec:
      {{- include "wl.podSpec" $this | nindent 6 }}
      {{- $inSecret := include "wl.existingSecret" $ | fromJson | dig "data" "WL_FINISH_ROWS_SECONDS" "" | b64dec | trim }}
      {{- $finishRows := get (.Values.settings | default dict) "WL_FINISH_ROWS_SECONDS" | default $inSecret | default 60 }}
      terminationGracePeriodSeconds: {{ add (max $agent.drainSeconds $finishRows) 25 }}
      {{- if .Values.mongodb.enabled }}
      # Here rather than in MongoDB's pod, which would then restart with each new image.
      initContainers:
        - name: database-user
          {{- include "wl.container" (list $ "operator" "agent") | nindent 10 }}
          args: [node, operator/dist/install.js, database-user]
          env:
            {{- include "wl.generatedEnv" (list $ "MONGODB_URI") | nindent 12 }}
            {{- include "wl.generatedEnv" (list $ "MONGODB_SERVER_KEY") | nindent 12 }}
      {{- end }}
      containers:
        - name: agent
          {{- include "wl.container" (list $ "agent" "agent") | nindent 10 }}
          ports:
            - { name: http, containerPort: 3000 }
            - { name: metrics, containerPort: 9090 }
          envFrom:
            - configMapRef: { name: {{ include "wl.name" (list $ "defaults") }} }
            - secretRef: { name: {{ include "wl.name" (list $ "generated") }} }
            {{- with .Values.existingSecret }}
            - secretRef: { name: {{ quote . }} }
            {{- end }}
          env:
            {{- $fixed := dict "WL_HOST" (include "wl.listenAddress" $) "WL_PORT" 3000 "WL_METRICS_PORT" 9090 "WL_KUBERNETES_NAMESPACE" .Release.Namespace "WL_CLOSED_SERVICES" (include "wl.ownServices" $) "WL_DRAIN_SECONDS" $agent.drainSeconds }}
            {{- include "wl.env" (list (include "wl.agentSettings" $) $fixed) | nindent 12 }}
            # Hides the one key of the generated Secret that is not the agent service's to know.
            - { name: MONGODB_SERVER_KEY, value: withheld }
            {{- with $agent.extraEnv }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
          {{- include "wl.httpProbes" (list "http" "/readyz") | nindent 10 }}
          volumeMounts:
            - { name: tmp, mountPath: /tmp }
            {{- include "wl.extraCaMount" $ | nindent 12 }}
            {{- with $agent.extraVolumeMounts }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
      volumes:
        - { name: tmp, emptyDir: {} }
        {{- include "wl.extraCaVolume" $ | nindent 8 }}
        {{- with $agent.extraVolumes }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
