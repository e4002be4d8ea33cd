{{/* Link-local, and where clouds serve credentials outside it. IPv4 ones are also closed through NAT64. */}}
{{- define "wl.alwaysClosed" -}}
169.254.0.0/16 64:ff9b::a9fe:0/112
100.100.100.200/32 64:ff9b::6464:64c8/128
168.63.129.16/32 64:ff9b::a83f:8110/128
fe80::/10 fd00:ec2::/32 fd20:ce::254/128
{{- end }}

{{/* All IPv4, global IPv6 and NAT64: what is left of them without wl.notPublic is the internet. */}}
{{- define "wl.internet" -}}
0.0.0.0/0 2000::/3 64:ff9b::/96
{{- end }}

{{- define "wl.notPublic" -}}
0.0.0.0/8 10.0.0.0/8 100.64.0.0/10 127.0.0.0/8 172.16.0.0/12 192.0.0.0/24 192.0.2.0/24 192.168.0.0/16
198.18.0.0/15 198.51.100.0/24 203.0.113.0/24 224.0.0.0/3
2001::/32 2001:db8::/32 2002::/16
64:ff9b::a00:0/104 64:ff9b::6440:0/106 64:ff9b::7f00:0/104 64:ff9b::ac10:0/108 64:ff9b::c0a8:0/112
{{- end }}

{{/* A CIDR as its family and the bits of its prefix, so that one network is inside another if it starts with it. */}}
{{- define "wl.prefixBits" -}}
{{- $wrong := printf "%q is not a CIDR, such as 10.0.0.0/8 or fd00::/8." . -}}
{{- $address := splitList "/" . | first -}}
{{- $length := splitList "/" . | last | atoi -}}
{{- $bits := "" -}}
{{- $width := 32 -}}
{{- if regexMatch `^\d{1,3}(\.\d{1,3}){3}/\d+$` . -}}
{{- range splitList "." $address }}{{ $bits = printf "%s%08b" $bits (atoi .) }}{{ end -}}
{{- else if regexMatch `^[0-9a-fA-F:]+/\d+$` . -}}
{{- $width = 128 -}}
{{- $missing := splitList ":" $address | compact | len | sub 8 | max 0 | int -}}
{{- range replace "::" (printf ":%s" (repeat $missing "0:")) $address | splitList ":" | compact -}}
{{- $bits = printf "%s%016b" $bits (printf "0x%s" . | int64) -}}
{{- end -}}
{{- end -}}
{{- if or (ne (len $bits) $width) (gt $length $width) }}{{ fail $wrong }}{{ end -}}
{{ $width }}:{{ substr 0 $length $bits }}
{{- end }}

{{/*
Takes (list OPEN CLOSED), two texts of CIDRs, and gives ipBlock peers as JSON. Kubernetes takes only exceptions that lie
strictly inside their block, so a block that is closed as a whole is left out.
*/}}
{{- define "wl.ipBlocks" -}}
{{- $peers := list -}}
{{- $closed := regexFindAll `[^\s,]+` (last .) -1 | uniq -}}
{{- range $cidr := regexFindAll `[^\s,]+` (first .) -1 | uniq -}}
{{- $bits := include "wl.prefixBits" $cidr -}}
{{- $block := dict "cidr" $cidr -}}
{{- $isOpen := true -}}
{{- range $closed -}}
{{- $closedBits := include "wl.prefixBits" . -}}
{{- if hasPrefix $closedBits $bits -}}
{{- $isOpen = false -}}
{{- else if hasPrefix $bits $closedBits -}}
{{- $_ := set $block "except" (append ($block.except | default list) .) -}}
{{- end -}}
{{- end -}}
{{- if $isOpen }}{{ $peers = append $peers (dict "ipBlock" $block) }}{{ end -}}
{{- end -}}
{{- toJson $peers -}}
{{- end }}

{{/* The proxy as JSON: its port, and its CIDR if its host is an IP address. */}}
{{- define "wl.proxy" -}}
{{- $proxy := dict -}}
{{- with include "wl.browserSetting" (list . "WL_OUTBOUND_PROXY") -}}
{{- $url := urlParse . -}}
{{- $usual := eq $url.scheme "https" | ternary 443 80 -}}
{{- $_ := set $proxy "port" (regexFind `:\d+$` $url.host | trimPrefix ":" | default $usual | int) -}}
{{- if regexMatch `^[\d.]+$|:` $url.hostname -}}
{{- $_ := set $proxy "cidr" (printf "%s/%d" $url.hostname (contains ":" $url.hostname | ternary 128 32)) -}}
{{- end -}}
{{- end -}}
{{- toJson $proxy -}}
{{- end }}

{{- define "wl.peer" -}}
- podSelector:
    matchLabels: {{- include "wl.selector" . | nindent 6 }}
{{- end }}

{{/* An empty list of peers would mean everyone. */}}
{{- define "wl.dnsEgress" -}}
- to: {{- .Values.networkPolicy.dns | default nil | required "networkPolicy.dns needs at least one peer." | toYaml | nindent 4 }}
  ports: [{ port: 53, protocol: UDP }, { port: 53, protocol: TCP }]
{{- end }}

{{- define "wl.clusterEgress" -}}
{{ include "wl.dnsEgress" . }}
{{- with .Values.networkPolicy.apiServerEgress }}
{{ toYaml . }}
{{- end }}
{{- end }}

{{- define "wl.publicIngress" -}}
- ports: [{ port: 3000 }]
{{- with .Values.networkPolicy.ingressFrom }}
  from:
    {{- toYaml . | nindent 4 }}
    {{- include "wl.peer" (list $ "test") | nindent 4 }}
{{- end }}
{{- end }}

{{- define "wl.metricsIngress" -}}
{{- if .Values.networkPolicy.metricsFrom -}}
- ports: [{ port: 9090 }]
  from: {{- toYaml .Values.networkPolicy.metricsFrom | nindent 4 }}
{{- else if .Values.serviceMonitor.enabled -}}
- ports: [{ port: 9090 }]
  from:
    - namespaceSelector: {}
      podSelector:
        matchExpressions: [{ key: app.kubernetes.io/name, operator: NotIn, values: [watch-and-learn] }]
{{- end -}}
{{- end }}

{{/* A component's policy, up to its rules. */}}
{{- define "wl.policy" -}}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {{- include "wl.metadata" . | nindent 2 }}
spec:
  podSelector:
    matchLabels: {{- include "wl.selector" . | nindent 6 }}
  policyTypes: [Ingress, Egress]
{{- end }}
