{{- range $site := include "statmill.sites" . | fromYaml }}
{{- $code := include "statmill.selector" (list $ (printf "%s-code" $site.location)) }}
---
# A code location has no sign-in, and runs what it is asked to.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: {{ $site.id }}-code
spec:
  podSelector:
    matchLabels: {{- $code | nindent 6 }}
  policyTypes: [Ingress]
  ingress:
    - from:
        - podSelector:
            matchLabels: {{- include "statmill.selector" (list $ "dagster") | nindent 14 }}
      ports: [{ protocol: TCP, port: 4000 }]
{{- if $site.restricted }}
---
# From the premises, whatever is not listed here is denied.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: {{ $site.id }}-egress
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/instance: {{ $.Release.Name }}
      statmill/premises: "true"
  policyTypes: [Egress]
  egress:
    - to:
        - namespaceSelector:
            matchLabels: { kubernetes.io/metadata.name: {{ $.Values.dns.namespace }} }
          podSelector:
            matchLabels: {{ toJson $.Values.dns.podLabels }}
      ports: [{ protocol: UDP, port: 53 }, { protocol: TCP, port: 53 }]
    - to:
        - podSelector:
            matchLabels: {{- $code | nindent 14 }}
      ports: [{ protocol: TCP, port: 4000 }]
    {{- range $site.egress }}
    {{- if not .to }}
    {{- fail "Each rule of sites.onprem.egress needs `to`. Without it, a rule leads anywhere." }}
    {{- end }}
    - {{ toJson . }}
    {{- end }}
{{- end }}
{{- end }}
