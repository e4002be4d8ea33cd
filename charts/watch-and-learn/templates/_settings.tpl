{{/*
Where a pod's settings come from, weakest first: the chart's defaults, the generated Secret, existingSecret, values.
The operator and browser pods read no Secret: the install job copies what they may know into the "public" ConfigMap.
*/}}

{{/* As JSON. Empty without a cluster, as under `helm template`; none of its secrets is ever rendered. */}}
{{- define "wl.existingSecret" -}}
{{ if .Values.existingSecret }}{{ lookup "v1" "Secret" .Release.Namespace .Values.existingSecret | toJson }}{{ else }}{}{{ end }}
{{- end }}

{{- define "wl.routeUrl" -}}
{{- $tls := or .Values.ingress.tls.enabled .Values.ingress.tls.secretName -}}
{{- $url := "" -}}
{{- if and .Values.ingress.enabled .Values.ingress.host -}}
{{- $url = printf "%s://%s" (empty $tls | ternary "http" "https") .Values.ingress.host -}}
{{- else if and .Values.httpRoute.enabled .Values.httpRoute.hostnames -}}
{{- $url = printf "https://%s" (first .Values.httpRoute.hostnames) -}}
{{- end -}}
{{- if not (contains "*" $url) }}{{ $url }}{{ end -}}
{{- end }}

{{- define "wl.defaultSettings" -}}
WL_LOG_LEVEL: info
{{- with include "wl.routeUrl" . }}
WL_PUBLIC_URL: {{ quote . }}
{{- end }}
{{- if or .Values.ingress.enabled .Values.httpRoute.enabled }}
WL_TRUST_PROXY: "1"
{{- end }}
{{- end }}

{{/* Those of `settings` that a component reads, as JSON. */}}
{{- define "wl.settingsFor" -}}
{{- $ := first . -}}
{{- $component := last . -}}
{{- $names := $.Files.Get "generated/settings.json" | fromJson -}}
{{- range $name := concat (keys ($.Values.settings | default dict)) (keys ($.Values.browser.settings | default dict)) -}}
{{- if has $name $names.secret -}}
{{- fail (printf "%s is a secret, so it cannot be a value. Put it in the Secret that existingSecret names." $name) -}}
{{- end -}}
{{- end -}}
{{- $chosen := dict -}}
{{- range $name, $value := $.Values.settings -}}
{{- if and (ne (toString $value) "") (or (eq $component "agent") (has $name (get $names $component))) -}}
{{- $_ := set $chosen $name $value -}}
{{- end -}}
{{- end -}}
{{- toJson $chosen -}}
{{- end }}

{{- define "wl.browserSettings" -}}
{{- $browser := .Values.browser -}}
{{- $all := include "wl.settingsFor" (list . "browser") | fromJson -}}
{{- range $name, $value := dict
  "WL_ALLOWED_NETWORKS" (join "," $browser.allowedNetworks)
  "WL_ALLOWED_DOMAINS" (join "," $browser.allowedDomains)
  "WL_DENIED_DOMAINS" (join "," $browser.deniedDomains)
  "WL_MAX_TABS" $browser.maxTabs
  "WL_OUTBOUND_PROXY" $browser.proxy.url
  "WL_NO_PROXY" (join "," $browser.proxy.noProxy)
  "WL_EXTRA_CA_FILE" (and (or $browser.extraCa.configMap $browser.extraCa.secret) "/etc/extra-ca/ca.crt")
  "WL_CHROMIUM_SANDBOX" (and (ne $browser.sandbox "auto") $browser.sandbox) -}}
{{- if $value }}{{ $_ := set $all $name $value }}{{ end -}}
{{- end -}}
{{- mergeOverwrite $all ($browser.settings | default dict) | toJson -}}
{{- end }}

{{/* Takes (list $ NAME): a browser setting, wherever it was given. */}}
{{- define "wl.browserSetting" -}}
{{- $inSecret := include "wl.existingSecret" (first .) | fromJson | dig "data" (last .) "" | b64dec -}}
{{- get (include "wl.browserSettings" (first .) | fromJson) (last .) | default $inSecret | toString | trim -}}
{{- end }}

{{/* Not empty if browser pods take their proxy from existingSecret, the one key of it that they may be given. */}}
{{- define "wl.proxyIsInSecret" -}}
{{- $isThere := or .Values.browser.proxy.inExistingSecret (include "wl.existingSecret" . | fromJson | dig "data" "WL_OUTBOUND_PROXY" "") -}}
{{- if and $isThere (not .Values.browser.proxy.url) }}true{{ end -}}
{{- end }}

{{/* Takes (list SETTINGS-AS-JSON WHAT-THE-CHART-SETS). */}}
{{- define "wl.env" -}}
{{- $settings := first . | fromJson -}}
{{- range $name, $value := last . -}}
{{- if hasKey $settings $name }}{{ fail (printf "The chart sets %s itself. Leave it out of the settings." $name) }}{{ end -}}
{{- $_ := set $settings $name $value -}}
{{- end -}}
{{- $env := list -}}
{{- range $name, $value := $settings -}}
{{- /* Kubernetes would expand $(NAME), and turn $$ into $. */ -}}
{{- $env = append $env (dict "name" $name "value" (include "wl.text" $value | replace "$" "$$")) -}}
{{- end -}}
{{- toYaml $env -}}
{{- end }}

{{- define "wl.listenAddress" -}}
{{ .Values.ipv6 | ternary "::" "0.0.0.0" }}
{{- end }}

{{/* Takes (list $ KEY): an environment variable from the generated Secret. */}}
{{- define "wl.generatedEnv" -}}
- name: {{ last . }}
  valueFrom:
    secretKeyRef: { name: {{ include "wl.name" (list (first .) "generated") }}, key: {{ last . }} }
{{- end }}
