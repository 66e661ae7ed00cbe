# The cloud site on Azure Kubernetes Service. Replace ACCOUNT and CLIENT_ID.
sites:
  cloud:
    name: aks
    storageUrl: abfs://statmill/store
    inboxUrl: abfs://statmill/inbox
    env:
      AZURE_STORAGE_ACCOUNT_NAME: ACCOUNT
      AZURE_STORAGE_ANON: "false"
    serviceAccountAnnotations: { azure.workload.identity/client-id: CLIENT_ID }
    podLabels: { azure.workload.identity/use: "true" }
    workers:
      gpu:
        tolerations:
          - { key: sku, operator: Equal, value: gpu, effect: NoSchedule }
  onprem:
    enabled: false
