# Both sites on one machine. docs/deployment.md has the steps.
name: statmill

x-image: &image
  image: statmill:0.1.0
  build: { context: .., dockerfile: deploy/Dockerfile }
  init: true
  restart: unless-stopped
  depends_on:
    postgres: { condition: service_healthy }

# `provision` writes the files of credentials, so Compose must load without them.
x-cloud: &cloud
  <<: *image
  env_file: [{ path: credentials/cloud.env, required: false }]
  environment: &cloud-environment
    STATMILL_QUEUE__LAUNCHER: workers
    STATMILL_SITE: cloud
    STATMILL_WORKERS: "1"
  volumes: ["cloud:/archive", "./inbox/cloud:/archive/inbox:ro"]
  networks: [cloud]

x-onprem: &onprem
  <<: *image
  env_file:
    - { path: credentials/onprem.env, required: false }
    - { path: credentials/share.env, required: false }
  environment: &onprem-environment
    STATMILL_ONPREM_QUEUE__LAUNCHER: workers
    STATMILL_ONPREM_RESIDENCY__OWN_HOSTS: '["postgres"]'
    STATMILL_ONPREM_SITE: onprem
    STATMILL_ONPREM_UI__PAGES_URL: http://127.0.0.1:3002
    STATMILL_ONPREM_WORKERS: "1"
  volumes: ["onprem:/archive/onprem", "./inbox/onprem:/archive/onprem/inbox:ro"]
  networks: [premises]

x-dagster: &dagster
  <<: *image
  env_file: [{ path: credentials/dagster.env, required: false }]
  environment: { DAGSTER_HOME: /dagster }
  working_dir: /dagster
  configs:
    - { source: instance, target: /dagster/dagster.yaml }
    - { source: workspace, target: /dagster/workspace.yaml }
  networks: [cloud, premises]

x-worker: &worker
  mem_limit: 4g
  stop_grace_period: 60s

services:
  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set it in deploy/.env}
    volumes: ["postgres:/var/lib/postgresql/data"]
    networks: [cloud, premises]
    healthcheck:
      # The server that initialises a new volume listens on its socket only.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, postgres]
      interval: 5s

  provision:
    <<: *image
    profiles: [setup]
    restart: "no"
    command: [statmill, provision, --output, /credentials]
    environment:
      ADMIN_DATABASE_URL: postgresql://postgres:${POSTGRES_PASSWORD}@postgres/postgres
    volumes: ["./credentials:/credentials"]
    networks: [cloud]

  dagster-webserver:
    <<: *dagster
    command: [dagster-webserver, --host, 0.0.0.0, --port, "3000", --workspace, workspace.yaml]
    ports: ["127.0.0.1:3000:3000"]

  dagster-daemon:
    <<: *dagster
    command: [dagster-daemon, run, --workspace, workspace.yaml]

  cloud-code:
    <<: *cloud
    command: [dagster, api, grpc, -h, 0.0.0.0, -p, "4000", -m, statmill.locations.cloud]

  cloud-pages:
    <<: *cloud
    command: [statmill, ui, --pages-only, --only, cloud, --host, 0.0.0.0]
    environment:
      <<: *cloud-environment
      STATMILL_REVIEWERS: ${CLOUD_REVIEWERS:?Set it in deploy/.env, as name:password}
    ports: ["127.0.0.1:3001:3001"]

  cloud-worker:
    <<: [*cloud, *worker]
    command: [statmill, worker, --queue, cpu, --queue, gpu]

  onprem-code:
    <<: *onprem
    command: [dagster, api, grpc, -h, 0.0.0.0, -p, "4000", -m, statmill.locations.onprem]

  onprem-pages:
    <<: *onprem
    command: [statmill, ui, --pages-only, --only, onprem, --restricted, --host, 0.0.0.0]
    environment:
      <<: *onprem-environment
      STATMILL_REVIEWERS: ${ONPREM_REVIEWERS:?Set it in deploy/.env, as name:password}
    ports: ["127.0.0.1:3002:3001"]
    networks: [premises, desk]

  onprem-worker:
    <<: [*onprem, *worker]
    command: [statmill, worker, --queue, restricted]

networks:
  cloud:
  premises:
    internal: true
  # An internal network publishes no port. This one does, and translates no address outward.
  desk:
    driver_opts: { com.docker.network.bridge.enable_ip_masquerade: "false" }

volumes:
  postgres:
  cloud:
  onprem:

configs:
  workspace:
    content: |
      load_from:
        - grpc_server: { host: cloud-code, port: 4000, location_name: cloud }
        - grpc_server: { host: onprem-code, port: 4000, location_name: onprem }
  instance:
    file: helm/statmill/dagster.yaml
