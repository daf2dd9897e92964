# Prometheus alert rules. alerts.test.yaml makes each one fire, and the Helm chart links to this file.
groups:
  - name: gatehouse
    rules:
      - alert: GatehouseChainBroken
        expr: sum(increase(gatehouse_chain_checks_total{result="broken"}[2h])) > 0
        labels: { severity: critical }
        annotations:
          summary: A tenant's log no longer verifies. The worker's log names the tenant, and the API the event.

      - alert: GatehouseLogLostEvents
        expr: time() - max(gatehouse_log_last_loss_seconds) < 3600
        labels: { severity: critical }
        annotations:
          summary: A failover or a restore has lost events. Tenants that may have lost a restriction are frozen. The log of the process that found it names them.

      - alert: GatehouseDiscrepancy
        expr: sum by (kind) (increase(gatehouse_discrepancies_total[15m])) > 0
        labels: { severity: critical }
        annotations:
          summary: 'An agent ran something that it had not been allowed to ({{ $labels.kind }}). "gatehouse discrepancies" lists it.'

      - alert: GatehouseDecisionsFailing
        expr: >-
          sum(rate(http_server_request_duration_seconds_count{http_route="/v1/decisions", http_response_status_code=~"5.."}[5m]))
          / sum(rate(http_server_request_duration_seconds_count{http_route="/v1/decisions"}[5m])) > 0.01
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: Agents are being turned away, and their hooks deny. Look at Postgres first.

      - alert: GatehouseAbsent
        expr: absent(gatehouse_approvals_pending)
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: No Gatehouse process answers Prometheus.

      - alert: GatehouseDatabaseDown
        expr: max(gatehouse_database_up) == 0
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: No Gatehouse process can write to the database, so no replica is ready and agents get no verdicts.

      - alert: GatehouseDecisionsSlow
        expr: >-
          histogram_quantile(0.99, sum by (le) (rate(http_server_request_duration_seconds_bucket{http_route="/v1/decisions"}[5m]))) > 0.25
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: One decision in a hundred takes over 250 ms. Under smart mode this includes the model's time.

      - alert: GatehouseJobsPilingUp
        expr: max by (name) (gatehouse_jobs_due) > 0
        for: 30m
        labels: { severity: warning }
        annotations:
          summary: 'Jobs of the kind {{ $labels.name }} have been waiting for half an hour. Are Redis and a worker running?'

      - alert: GatehouseJobsFailing
        expr: sum by (name) (increase(gatehouse_job_duration_seconds_count{outcome="failed"}[15m])) > 10
        labels: { severity: warning }
        annotations:
          summary: "Jobs of the kind {{ $labels.name }} keep failing. The worker's log has the cause."

      - alert: GatehouseJobStuck
        expr: sum by (name) (increase(gatehouse_jobs_stuck_total[2h])) > 0
        labels: { severity: warning }
        annotations:
          summary: "A job of the kind {{ $labels.name }} has failed all its attempts. The worker's log has the tenant and the cause."

      - alert: GatehouseSinkBehind
        expr: max by (kind) (gatehouse_sink_lag_seconds) > 3900
        labels: { severity: warning }
        annotations:
          summary: 'A {{ $labels.kind }} sink is over an hour behind, which is the longest pause that it can be given.'

      - alert: GatehouseSinkFailing
        expr: max by (kind, cause) (gatehouse_sinks_failing) > 0
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: "A {{ $labels.kind }} sink keeps failing ({{ $labels.cause }}). The worker's log names the tenant."

      - alert: GatehouseSinkRetention
        expr: max(gatehouse_sinks_retention_warned) > 0
        labels: { severity: critical }
        annotations:
          summary: Retention is about to erase decisions that a sink has not taken. The worker's log names the tenant.

      - alert: GatehouseEngineFaults
        expr: sum(increase(gatehouse_engine_faults_total[1h])) > 0
        labels: { severity: warning }
        annotations:
          summary: A bug in the engine made it deny or ask. The API's log has the stack.

      - alert: GatehouseApprovalsUnattended
        expr: max(gatehouse_approvals_pending) > 50
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: Many agents are waiting for a person.
