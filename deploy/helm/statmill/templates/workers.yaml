{{- range $site := include "statmill.sites" . | fromYaml }}
{{- range $queue, $worker := $site.workers }}
{{- $name := printf "%s-worker-%s" $site.id $queue }}
{{- $container := dict "name" "worker" "resources" $worker.resources "command" (list "statmill" "worker" "--queue" $queue) }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ $name }}
spec:
  {{- if not $.Values.keda.enabled }}
  replicas: {{ $worker.maxReplicas }}
  {{- end }}
  {{- include "statmill.sitePod" (dict "root" $ "site" $site "component" (printf "worker-%s" $queue) "containers" (list $container) "placement" $worker) | nindent 2 }}
{{- if $.Values.keda.enabled }}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: {{ $name }}
spec:
  scaleTargetRef: { name: {{ $name }} }
  minReplicaCount: 0
  maxReplicaCount: {{ $worker.maxReplicas }}
  pollingInterval: {{ $.Values.keda.pollingSeconds }}
  cooldownPeriod: {{ $.Values.keda.cooldownSeconds }}
  triggers:
    - type: postgresql
      authenticationRef: { name: {{ $site.id }} }
      metadata:
        # A running job counts too: it keeps its worker, or gets a new one if that has died.
        query: >-
          SELECT count(*) FROM procrastinate_jobs
          WHERE queue_name = '{{ $queue }}' AND status IN ('todo', 'doing')
        targetQueryValue: "1"
{{- end }}
{{- end }}
{{- if $.Values.keda.enabled }}
---
apiVersion: keda.sh/v1alpha1
kind: TriggerAuthentication
metadata:
  name: {{ $site.id }}
spec:
  # Dagster's role sees a site's queue, and nothing of its ledger.
  secretTargetRef:
    - { parameter: connection, name: {{ $.Values.dagster.secret }}, key: {{ $site.scope }}DATABASE_URL }
{{- end }}
{{- end }}
