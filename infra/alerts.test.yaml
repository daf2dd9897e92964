# Run with: promtool test rules infra/alerts.test.yaml
rule_files: [alerts.yaml]
tests:
  - name: a healthy installation, through a restart and the start of a new pod
    interval: 1m
    input_series:
      - { series: 'gatehouse_approvals_pending{pod="a"}', values: 3x60 }
      - { series: 'gatehouse_database_up{pod="a"}', values: 1x20 0 1x38 }
      - { series: 'gatehouse_database_up{pod="b"}', values: _x50 0x4 1x5 }
      - { series: gatehouse_log_last_loss_seconds, values: -4000x60 }
      - { series: 'gatehouse_chain_checks_total{result="intact"}', values: 0+1x30 0+1x29 }
      - { series: 'gatehouse_chain_checks_total{result="broken"}', values: 0x60 }
      - { series: 'gatehouse_discrepancies_total{kind="ran_denied"}', values: 2x30 0x29 }
      - { series: 'gatehouse_jobs_due{pod="a", name="notify"}', values: 0x49 4 0x10 }
      - { series: 'gatehouse_jobs_due{pod="b", name="notify"}', values: _x50 4 0x9 }
      - { series: 'gatehouse_job_duration_seconds_count{name="notify", outcome="failed"}', values: 0x40 3x19 }
      - { series: 'gatehouse_sink_lag_seconds{kind="s3"}', values: 0+60x60 }
      - { series: 'gatehouse_sinks_failing{kind="s3", cause="network"}', values: 0x40 1x9 0x9 }
      - series: &answered http_server_request_duration_seconds_count{http_route="/v1/decisions", http_response_status_code="200"}
        values: 0+1000x60
      - series: &failed http_server_request_duration_seconds_count{http_route="/v1/decisions", http_response_status_code="503"}
        values: 0+1x60
      - series: &quick http_server_request_duration_seconds_bucket{http_route="/v1/decisions", le="0.25"}
        values: 0+1000x60
      - series: &slow http_server_request_duration_seconds_bucket{http_route="/v1/decisions", le="1"}
        values: 0+1001x60
      - series: &all http_server_request_duration_seconds_bucket{http_route="/v1/decisions", le="+Inf"}
        values: 0+1001x60
    promql_expr_test:
      - expr: &fired group by (alertname) (max_over_time(ALERTS{alertstate="firing"}[1h]))
        eval_time: 1h
        exp_samples: []

  - name: everything goes wrong
    interval: 1m
    input_series:
      - { series: gatehouse_approvals_pending, values: 51x40 stale }
      - { series: 'gatehouse_chain_checks_total{result="broken"}', values: 0x30 1x29 }
      - { series: 'gatehouse_discrepancies_total{kind="ran_denied"}', values: 0x30 1x29 }
      - { series: gatehouse_database_up, values: 1x30 0x29 }
      - { series: gatehouse_log_last_loss_seconds, values: -4000x30 1800x29 }
      - { series: gatehouse_engine_faults_total, values: 0x30 1x29 }
      - { series: 'gatehouse_jobs_due{name="notify"}', values: 0x10 4x49 }
      - { series: 'gatehouse_jobs_stuck_total{name="notify"}', values: 0x30 1x29 }
      - { series: 'gatehouse_job_duration_seconds_count{name="notify", outcome="failed"}', values: 0+1x60 }
      - { series: 'gatehouse_sink_lag_seconds{kind="s3"}', values: 3000+60x60 }
      - { series: 'gatehouse_sinks_failing{kind="s3", cause="network"}', values: 1x60 }
      - { series: 'gatehouse_sinks_retention_warned{kind="s3"}', values: 0x30 1x29 }
      - { series: *answered, values: 0+1000x60 }
      - { series: *failed, values: 0+20x60 }
      - { series: *quick, values: 0+1000x60 }
      - { series: *slow, values: 0+1020x60 }
      - { series: *all, values: 0+1020x60 }
    promql_expr_test:
      - expr: *fired
        eval_time: 1h
        exp_samples:
          - { labels: '{alertname="GatehouseAbsent"}', value: 1 }
          - { labels: '{alertname="GatehouseApprovalsUnattended"}', value: 1 }
          - { labels: '{alertname="GatehouseChainBroken"}', value: 1 }
          - { labels: '{alertname="GatehouseDatabaseDown"}', value: 1 }
          - { labels: '{alertname="GatehouseDecisionsFailing"}', value: 1 }
          - { labels: '{alertname="GatehouseDecisionsSlow"}', value: 1 }
          - { labels: '{alertname="GatehouseDiscrepancy"}', value: 1 }
          - { labels: '{alertname="GatehouseEngineFaults"}', value: 1 }
          - { labels: '{alertname="GatehouseJobStuck"}', value: 1 }
          - { labels: '{alertname="GatehouseJobsFailing"}', value: 1 }
          - { labels: '{alertname="GatehouseJobsPilingUp"}', value: 1 }
          - { labels: '{alertname="GatehouseLogLostEvents"}', value: 1 }
          - { labels: '{alertname="GatehouseSinkBehind"}', value: 1 }
          - { labels: '{alertname="GatehouseSinkFailing"}', value: 1 }
          - { labels: '{alertname="GatehouseSinkRetention"}', value: 1 }
