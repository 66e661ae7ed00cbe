# The cloud site on Google Kubernetes Engine. Replace PROJECT.
sites:
  cloud:
    name: gke
    storageUrl: gs://PROJECT-statmill/store
    inboxUrl: gs://PROJECT-statmill/inbox
    serviceAccountAnnotations:
      iam.gke.io/gcp-service-account: statmill@PROJECT.iam.gserviceaccount.com
    workers:
      gpu:
        nodeSelector: { cloud.google.com/gke-accelerator: nvidia-l4 }
  onprem:
    enabled: false
