# A restricted site with its own Dagster instance, Postgres and S3 server. Replace the addresses.
sites:
  cloud:
    enabled: false
  onprem:
    name: headquarters
    storageUrl: s3://statmill/store
    inboxUrl: s3://statmill/inbox
    env:
      STATMILL_ONPREM_STORAGE__ENDPOINT_URL: https://10.0.0.11:9000
      # The log quotes documents, so only a cluster that is itself on the premises may collect it.
      STATMILL_ONPREM_MONITORING__LOG_TO_STDERR: "true"
    ownHosts: [10.0.0.10, 10.0.0.11]
    egress:
      - to: [{ ipBlock: { cidr: 10.0.0.10/32 } }]
        ports: [{ protocol: TCP, port: 5432 }]
      - to: [{ ipBlock: { cidr: 10.0.0.11/32 } }]
        ports: [{ protocol: TCP, port: 9000 }]
