{{- define "wl.browserPod" -}}
{{- $this := list $ "browser" -}}
{{- $browser := .Values.browser -}}
{{- $ca := $browser.extraCa -}}
{{- if and $ca.configMap $ca.secret }}{{ fail "browser.extraCa takes a configMap or a secret, not both." }}{{ end -}}
metadata: {{- include "wl.podMetadata" $this | nindent 2 }}
spec:
  {{- include "wl.podSpec" $this | nindent 2 }}
  terminationGracePeriodSeconds: 10
  containers:
    - name: browser
      {{- include "wl.container" (list $ "browser" "browser") | nindent 6 }}
      ports: [{ name: http, containerPort: 8080 }]
      envFrom:
        - configMapRef: { name: {{ include "wl.name" (list $ "public") }} }
      env:
        {{- $fixed := dict "WL_POD_HOST" (include "wl.listenAddress" $) "WL_POD_PORT" 8080 "WL_POD_CLOSED_SERVICES" (include "wl.ownServices" $) }}
        {{- include "wl.env" (list (include "wl.browserSettings" $) $fixed) | nindent 8 }}
        {{- if include "wl.proxyIsInSecret" $ }}
        - name: WL_OUTBOUND_PROXY
          valueFrom:
            secretKeyRef:
              name: {{ .Values.existingSecret | required "browser.proxy.inExistingSecret needs existingSecret." | quote }}
              key: WL_OUTBOUND_PROXY
        {{- end }}
        {{- with $browser.extraEnv }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
      # Quick to find it ready, and slow to give up on a busy one.
      readinessProbe:
        httpGet: { path: /healthz, port: http }
        periodSeconds: 1
        timeoutSeconds: 5
        failureThreshold: 30
      volumeMounts:
        - { name: tmp, mountPath: /tmp }
        - { name: shm, mountPath: /dev/shm }
        {{- include "wl.extraCaMount" $ | nindent 8 }}
        {{- with $browser.extraVolumeMounts }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
  volumes:
    - name: tmp
      emptyDir: { sizeLimit: {{ $browser.scratchSize }} }
    - name: shm
      emptyDir: { medium: Memory, sizeLimit: {{ $browser.sharedMemory }} }
    {{- include "wl.extraCaVolume" $ | nindent 4 }}
    {{- with $browser.extraVolumes }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
{{- end }}
# The operator makes this the owner of warm pods and of sessions, so an uninstall takes them along.
apiVersion: v1
kind: ConfigMap
metadata: {{- include "wl.metadata" (list $ "operator") | nindent 2 }}
data:
  pod.json: | {{- include "wl.browserPod" $ | fromYaml | toPrettyJson | nindent 4 }}
