# docs/kubernetes.md explains these. Only image.repository and existingSecret are required.

image:
  # Where you pushed the image built from infra/Dockerfile.
  repository: ''
  # The chart's appVersion, if empty.
  tag: ''
  # sha256:…, in place of the tag.
  digest: ''
  pullPolicy: IfNotPresent
  # Names of Secrets.
  pullSecrets: []

# The Secret that secretEnv reads, unless an entry names another. The chart never creates one.
existingSecret: ''

# Variables from Secrets, as VARIABLE: { name, key, optional }. The key is the variable's name by default.
secretEnv:
  GATEHOUSE_DATABASE_URL: { optional: false }
  GATEHOUSE_REDIS_URL: { optional: false }
  GATEHOUSE_SECRET_KEY: { optional: false }
  GATEHOUSE_PREVIOUS_SECRET_KEY: { optional: true }

# Variables that are not secret. A value may use $(POD_NAME) and $(NODE_IP). One that secretEnv has too is left out.
env:
  # '::' in a cluster with IPv6.
  GATEHOUSE_HOST: 0.0.0.0

# A PEM file of private authorities, trusted for Postgres, Redis and every outgoing call. Name a ConfigMap or a Secret.
certificateAuthority:
  configMap: ''
  secret: ''
  key: ca.crt

api:
  replicas: 2
  # Processes in each pod: a number, or auto. The memory limit must have 384Mi for each.
  processes: 1
  port: 8640
  # How long a stopping pod goes on serving, while load balancers learn that it is gone.
  preStopSeconds: 5
  # These two add to the top-level ones, and win over them.
  env: {}
  secretEnv:
    GATEHOUSE_OPERATOR_KEY: { optional: true }
  resources:
    requests: { cpu: 500m, memory: 512Mi }
    limits: { memory: 768Mi }
  autoscaling:
    enabled: false
    minReplicas: 2
    maxReplicas: 6
    # A percentage of resources.requests.cpu.
    targetCPUUtilization: 70
  disruptionBudget:
    enabled: true
    maxUnavailable: 1
  podAnnotations: {}
  podLabels: {}

worker:
  replicas: 1
  # Serves /metrics and /healthz.
  port: 8640
  env: {}
  secretEnv: {}
  resources:
    requests: { cpu: 100m, memory: 384Mi }
    limits: { memory: 768Mi }
  autoscaling:
    enabled: false
    minReplicas: 1
    maxReplicas: 3
    targetCPUUtilization: 70
  disruptionBudget:
    enabled: true
    maxUnavailable: 1
  podAnnotations: {}
  podLabels: {}

# A job that runs before every install and upgrade.
migration:
  # Shard by tenant, on Citus.
  distribute: false
  # The role of the API and the workers, if this job connects as another that owns the schema.
  serviceRole: ''
  env: {}
  # For the owner's URL: GATEHOUSE_DATABASE_URL: { name: gatehouse-owner }
  secretEnv: {}
  backoffLimit: 2
  activeDeadlineSeconds: 1800
  resources:
    requests: { cpu: 100m, memory: 256Mi }
    limits: { memory: 768Mi }
  podAnnotations: {}
  podLabels: {}

service:
  type: ClusterIP
  port: 80
  annotations: {}

# Routes everything but /metrics.
ingress:
  enabled: false
  className: ''
  host: ''
  # Empty if TLS ends before the Ingress, or its controller has the certificate.
  tlsSecret: ''
  annotations: {}

networkPolicy:
  enabled: true
  # The peers that may call the API. Anybody, if empty.
  apiFrom: []
  # The peers that may scrape the workers, and the API whatever apiFrom says. Nobody, if empty.
  metricsFrom: []
  # Egress rules, beside DNS. Tenants choose their webhooks' addresses, so these allow all but link-local ones and AWS' IPv6 metadata address.
  egress:
    - to:
        - namespaceSelector: {}
        - ipBlock: { cidr: 0.0.0.0/0, except: [169.254.0.0/16] }
        - ipBlock: { cidr: '::/0', except: ['fe80::/10', 'fd00:ec2::254/128'] }

# These two need the Prometheus Operator. Their labels are for its selectors.
podMonitor:
  enabled: false
  interval: 30s
  labels: {}
prometheusRule:
  enabled: false
  labels: {}

# The rest applies to every pod.
serviceAccount:
  # An existing account. If empty, the chart makes its own, with these annotations.
  name: ''
  annotations: {}
# Set these to null where the platform assigns ids, as OpenShift does.
runAsUser: 1000
runAsGroup: 1000
# Each gets the label selector of its Deployment.
topologySpreadConstraints:
  - { topologyKey: topology.kubernetes.io/zone, maxSkew: 1, whenUnsatisfiable: ScheduleAnyway }
  - { topologyKey: kubernetes.io/hostname, maxSkew: 1, whenUnsatisfiable: ScheduleAnyway }
nodeSelector: {}
tolerations: []
affinity: {}
priorityClassName: ''
# With restartPolicy: Always, a sidecar such as a database proxy.
initContainers: []
extraVolumes: []
extraVolumeMounts: []

# The prefix of every object's name, in place of the release's.
fullnameOverride: ''
commonLabels: {}
