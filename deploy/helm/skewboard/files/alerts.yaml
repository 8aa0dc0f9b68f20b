# A plain Prometheus rule file. The chart's PrometheusRule holds these same groups.
groups:
  - name: skewboard
    rules:
      # From findings and not from skewboard_nodes, so that waivers hold and kube-proxy counts too.
      - alert: SkewboardUnsupportedSkew
        expr: max by (cluster, rule) (skewboard_flagged_nodes{rule=~"kubelet-skew|kube-proxy-skew", severity="blocker"}) > 0
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.cluster }} has nodes outside the supported version skew."
          description: "Nodes flagged by {{ $labels.rule }}: {{ $value }}. Skewboard's inventory names them."

      - alert: SkewboardSupportEnded
        expr: max by (cluster, rule) (skewboard_findings{rule=~"kubernetes-eol|os-eol|runtime-eol", severity="warning"}) > 0
        for: 1h
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.cluster }} runs a release whose standard support has ended."
          description: "See {{ $labels.rule }} in Skewboard. Upgrade, or waive it if you have extended support."

      - alert: SkewboardKubernetesSupportEnding
        expr: |
          min by (cluster, release, tier) (skewboard_support_end_timestamp_seconds{component="kubernetes"}) - time()
            > 0 < 30 * 86400
        for: 1h
        labels:
          severity: info
        annotations:
          summary: "{{ $labels.cluster }} runs a Kubernetes release that is about to lose {{ $labels.tier }} support."
          description: "Support for {{ $labels.release }} ends within 30 days."

      - alert: SkewboardUpgradeBlocked
        expr: |
          max by (cluster, target) (skewboard_upgrade_verdict{verdict="blocked"}) == 1
            and on (cluster)
          min by (cluster) (skewboard_support_end_timestamp_seconds{component="kubernetes", tier="standard"}) - time()
            < 90 * 86400
        for: 1h
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.cluster }} cannot go to {{ $labels.target }}, and is near or past its end of support."
          description: Skewboard's readiness screen says what blocks it.

      # New means that it was not there in the week up to a day ago, while that target was already being judged.
      - alert: SkewboardNewBlocker
        expr: |
          count by (cluster, target, rule) (
            max by (cluster, target, rule, finding) (skewboard_upgrade_blocker_info)
              unless on (cluster, finding)
            max_over_time(skewboard_upgrade_blocker_info[7d] offset 1d)
          )
            and on (cluster, target)
          max_over_time(skewboard_upgrade_verdict[7d] offset 1d)
        for: 30m
        labels:
          severity: warning
        annotations:
          summary: "Something new blocks the upgrade of {{ $labels.cluster }} to {{ $labels.target }}."
          description: "New findings of {{ $labels.rule }}: {{ $value }}. Skewboard's readiness screen says what to fix."

      - alert: SkewboardAdvisoryOverdue
        expr: max by (cluster, advisory) (skewboard_advisory_nodes{state="overdue"}) > 0
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.cluster }} has nodes that are past the deadline of {{ $labels.advisory }}."
          description: "Nodes still exposed: {{ $value }}. Run skewboard advisories {{ $labels.advisory }} to list them."

      # The wait outlasts a control-plane upgrade.
      - alert: SkewboardClusterUnreadable
        expr: max by (cluster) (skewboard_cluster_state{state=~"loading|stale|error"}) == 1
        for: 30m
        labels:
          severity: warning
        annotations:
          summary: "Skewboard cannot read {{ $labels.cluster }}."
          description: "Its other alerts for this cluster rest on old data, or on none. The dashboard gives the cause."

      - alert: SkewboardSupportDatesOld
        expr: max(skewboard_lifecycle_data_age_seconds) > 183 * 86400
        for: 1h
        labels:
          severity: info
        annotations:
          summary: Skewboard's support dates are over six months old.
          description: Upgrade Skewboard, or run skewboard lifecycle update.

      - alert: SkewboardDown
        expr: up{job="skewboard"} == 0 or absent(up{job="skewboard"})
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: Prometheus cannot scrape Skewboard.
          description: Its other alerts cannot fire. Check the pod, the scrape's token and any NetworkPolicy.
