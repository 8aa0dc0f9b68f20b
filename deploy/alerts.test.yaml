# promtool test rules deploy/alerts.test.yaml
# Time starts at 0, so a timestamp of 864000 is ten days away.
rule_files: [helm/skewboard/files/alerts.yaml]
evaluation_interval: 1m

tests:
  - name: legal skew, also at the limit, and a cluster that was never opened raise nothing
    interval: 1m
    input_series:
      - { series: 'up{job="skewboard"}', values: 1x180 }
      - { series: 'skewboard_nodes{cluster="prod",pool="a",kubelet_version="v1.33.1",skew="behind"}', values: 40x180 }
      - { series: 'skewboard_nodes{cluster="prod",pool="b",kubelet_version="v1.31.1",skew="at-limit"}', values: 40x180 }
      - { series: 'skewboard_flagged_nodes{cluster="prod",rule="kubelet-skew",severity="blocker"}', values: 0x180 }
      - { series: 'skewboard_flagged_nodes{cluster="prod",rule="pool-drift",severity="warning"}', values: 3x180 }
      - { series: 'skewboard_findings{cluster="prod",rule="os-eol",severity="info"}', values: 1x180 }
      - { series: 'skewboard_cluster_state{cluster="prod",state="ready"}', values: 1x180 }
      - { series: 'skewboard_cluster_state{cluster="prod",state="stale"}', values: 0x180 }
      - { series: 'skewboard_cluster_state{cluster="lab",state="idle"}', values: 1x180 }
      - { series: skewboard_lifecycle_data_age_seconds, values: 15000000x180 }
      - series: 'skewboard_support_end_timestamp_seconds{cluster="prod",component="kubernetes",release="Kubernetes 1.34",tier="standard"}'
        values: 2700000x180
    promql_expr_test:
      - { expr: "count_over_time(ALERTS[3h])", eval_time: 3h, exp_samples: [] }

  - name: unsupported skew fires once it lasts, and once however many instances report it
    interval: 1m
    input_series:
      - {
          series: 'skewboard_flagged_nodes{instance="a",cluster="prod",rule="kubelet-skew",severity="blocker"}',
          values: 3x30,
        }
      - {
          series: 'skewboard_flagged_nodes{instance="b",cluster="prod",rule="kubelet-skew",severity="blocker"}',
          values: 3x30,
        }
      - { series: 'skewboard_flagged_nodes{cluster="edge",rule="kube-proxy-skew",severity="blocker"}', values: 1x30 }
      - { series: 'skewboard_flagged_nodes{cluster="lab",rule="kubelet-skew",severity="blocker"}', values: 1x10 0x20 }
    alert_rule_test:
      - { alertname: SkewboardUnsupportedSkew, eval_time: 10m }
      - alertname: SkewboardUnsupportedSkew
        eval_time: 16m
        exp_alerts:
          - exp_labels: { cluster: prod, rule: kubelet-skew, severity: warning }
            exp_annotations:
              summary: prod has nodes outside the supported version skew.
              description: "Nodes flagged by kubelet-skew: 3. Skewboard's inventory names them."
          - exp_labels: { cluster: edge, rule: kube-proxy-skew, severity: warning }
            exp_annotations:
              summary: edge has nodes outside the supported version skew.
              description: "Nodes flagged by kube-proxy-skew: 1. Skewboard's inventory names them."

  - name: support that has ended, support that is ending, and old dates
    interval: 1m
    input_series:
      - { series: 'up{job="skewboard"}', values: 1x120 }
      - { series: 'skewboard_findings{cluster="prod",rule="os-eol",severity="warning"}', values: 1x120 }
      - { series: skewboard_lifecycle_data_age_seconds, values: 16000000x120 }
      - series: 'skewboard_support_end_timestamp_seconds{cluster="prod",component="kubernetes",release="Kubernetes 1.31",tier="standard"}'
        values: 60x120
      - series: 'skewboard_support_end_timestamp_seconds{cluster="prod",component="kubernetes",release="Kubernetes 1.31",tier="extended"}'
        values: 864000x120
    promql_expr_test:
      - expr: count by (alertname, rule, tier) (ALERTS{alertstate="firing"})
        eval_time: 2h
        exp_samples:
          - { labels: '{alertname="SkewboardSupportEnded",rule="os-eol"}', value: 1 }
          - { labels: '{alertname="SkewboardKubernetesSupportEnding",tier="extended"}', value: 1 }
          - { labels: '{alertname="SkewboardSupportDatesOld"}', value: 1 }

  - name: a cluster that stays unreadable fires in whichever state, and a restart of its API server does not
    interval: 1m
    input_series:
      - { series: 'up{job="skewboard"}', values: 1x40 }
      - { series: 'skewboard_cluster_state{cluster="prod",state="stale"}', values: 1x19 0x20 }
      - { series: 'skewboard_cluster_state{cluster="prod",state="error"}', values: 0x19 1x20 }
      - { series: 'skewboard_cluster_state{cluster="lab",state="stale"}', values: 1x19 0x20 }
    promql_expr_test:
      - expr: count by (alertname, cluster) (ALERTS{alertstate="firing"})
        eval_time: 35m
        exp_samples:
          - { labels: '{alertname="SkewboardClusterUnreadable",cluster="prod"}', value: 1 }

  - name: one instance of several is down, and later none is scraped at all
    interval: 1m
    input_series:
      - { series: 'up{job="skewboard",instance="a"}', values: 1x20 }
      - { series: 'up{job="skewboard",instance="b"}', values: 0x20 }
    promql_expr_test:
      - expr: count by (alertname, instance) (ALERTS{alertstate="firing"})
        eval_time: 20m
        exp_samples:
          - { labels: '{alertname="SkewboardDown",instance="b"}', value: 1 }
      - expr: count by (alertname, instance) (ALERTS{alertstate="firing"})
        eval_time: 50m
        exp_samples:
          - { labels: '{alertname="SkewboardDown"}', value: 1 }

  - name: a blocked upgrade fires only near the end of support
    interval: 1m
    input_series:
      - { series: 'skewboard_upgrade_verdict{cluster="soon",target="1.35",verdict="blocked"}', values: 1x90 }
      - { series: 'skewboard_upgrade_verdict{cluster="later",target="1.36",verdict="blocked"}', values: 1x90 }
      - { series: 'skewboard_upgrade_verdict{cluster="ready",target="1.35",verdict="blocked"}', values: 0x90 }
      - series: 'skewboard_support_end_timestamp_seconds{cluster="soon",component="kubernetes",tier="standard"}'
        values: 864000x90
      - series: 'skewboard_support_end_timestamp_seconds{cluster="later",component="kubernetes",tier="standard"}'
        values: 8640000x90
      - series: 'skewboard_support_end_timestamp_seconds{cluster="ready",component="kubernetes",tier="standard"}'
        values: 864000x90
    alert_rule_test:
      - alertname: SkewboardUpgradeBlocked
        eval_time: 61m
        exp_alerts:
          - exp_labels: { cluster: soon, target: "1.35", severity: warning }
            exp_annotations:
              summary: soon cannot go to 1.35, and is near or past its end of support.
              description: Skewboard's readiness screen says what blocks it.

  - name: an advisory fires once its deadline has passed, and not for nodes that still have time
    interval: 1m
    input_series:
      - {
          series: 'skewboard_advisory_nodes{cluster="prod",advisory="A-1",severity="high",state="overdue"}',
          values: 4x30,
        }
      - {
          series: 'skewboard_advisory_nodes{cluster="prod",advisory="A-2",severity="high",state="exposed"}',
          values: 9x30,
        }
      - series: 'skewboard_advisory_nodes{cluster="prod",advisory="A-1",severity="high",state="not-compared"}'
        values: 7x30
    alert_rule_test:
      - { alertname: SkewboardAdvisoryOverdue, eval_time: 10m }
      - alertname: SkewboardAdvisoryOverdue
        eval_time: 16m
        exp_alerts:
          - exp_labels: { cluster: prod, advisory: A-1, severity: warning }
            exp_annotations:
              summary: prod has nodes that are past the deadline of A-1.
              description: "Nodes still exposed: 4. Run skewboard advisories A-1 to list them."

  - name: a blocker is new for a day, also in place of another, but not on a new cluster or target or after a restart
    interval: 5m
    input_series:
      - { series: 'skewboard_upgrade_verdict{cluster="prod",target="1.35",verdict="blocked"}', values: 1x864 }
      - {
          series: 'skewboard_upgrade_blocker_info{cluster="prod",target="1.35",rule="drain-blocked",finding="fixed"}',
          values: 1x348,
        }
      - {
          series: 'skewboard_upgrade_blocker_info{cluster="prod",target="1.35",rule="drain-blocked",finding="new"}',
          values: _x360 1x504,
        }
      - {
          series: 'skewboard_upgrade_blocker_info{instance="a",cluster="prod",target="1.35",rule="removed-api",finding="old"}',
          values: 1x240,
        }
      - {
          series: 'skewboard_upgrade_blocker_info{instance="b",cluster="prod",target="1.35",rule="removed-api",finding="old"}',
          values: _x360 1x504,
        }
      - { series: 'skewboard_upgrade_verdict{cluster="upgraded",target="1.35",verdict="ready"}', values: 1x348 }
      - { series: 'skewboard_upgrade_verdict{cluster="upgraded",target="1.36",verdict="blocked"}', values: _x360 1x504 }
      - {
          series: 'skewboard_upgrade_blocker_info{cluster="upgraded",target="1.36",rule="removed-api",finding="next"}',
          values: _x360 1x504,
        }
    promql_expr_test:
      - { expr: 'ALERTS{alertname="SkewboardNewBlocker"}', eval_time: 29h, exp_samples: [] }
      - { expr: 'ALERTS{alertname="SkewboardNewBlocker"}', eval_time: 55h, exp_samples: [] }
    alert_rule_test:
      - alertname: SkewboardNewBlocker
        eval_time: 31h
        exp_alerts:
          - exp_labels: { cluster: prod, target: "1.35", rule: drain-blocked, severity: warning }
            exp_annotations:
              summary: Something new blocks the upgrade of prod to 1.35.
              description: "New findings of drain-blocked: 1. Skewboard's readiness screen says what to fix."
