# A Prometheus rule file. Each rule drops the manager's labels, so a change of leader restarts no alert.
groups:
  - name: squadron
    rules:
      - alert: SquadronNoLeader
        expr: absent(squadron_leader == 1)
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: No manager leads, or none is scraped. Nothing scales or heals.
      - alert: SquadronAllocationErrors
        expr: |
          sum(rate(squadron_allocation_requests_total{code=~"Internal|Unavailable"}[5m]))
            / sum(rate(squadron_allocation_requests_total{code=~"OK|ResourceExhausted|Internal|Unavailable"}[5m])) > 0.05
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "{{ $value | humanizePercentage }} of allocations fail at the API server."
      - alert: SquadronOutOfServers
        expr: |
          sum by (namespace, squad) (rate(squadron_allocation_requests_total{code="ResourceExhausted"}[5m]))
            / sum by (namespace, squad) (rate(squadron_allocation_requests_total{code=~"OK|ResourceExhausted"}[5m])) > 0.05
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: >-
            {{ $value | humanizePercentage }} of the requests
            {{ if $labels.squad }}for {{ $labels.namespace }}/{{ $labels.squad }}{{ else }}that name no Squad{{ end }} find no server.
      - alert: SquadronAllocationSlow
        expr: histogram_quantile(0.99, sum by (le) (rate(squadron_allocation_duration_seconds_bucket{wait="false"}[5m]))) > 1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: More than one allocation in a hundred takes over a second.
      - alert: SquadronSquadStalled
        expr: max by (namespace, squad) (squadron_squad_condition{condition="Stalled"}) == 1
        for: 1m
        labels: {severity: warning}
        annotations:
          summary: The rollout of {{ $labels.namespace }}/{{ $labels.squad }} has failed, or its template cannot be used.
      - alert: SquadronReplicaFailure
        expr: max by (namespace, squad) (squadron_squad_condition{condition="ReplicaFailure"}) == 1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Servers of {{ $labels.namespace }}/{{ $labels.squad }} cannot be created, or keep failing.
      - alert: SquadronServersNotReady
        expr: |
          sum by (namespace, squad) (max by (namespace, squad, state) (squadron_servers{state=~"starting|unready"}))
            / max by (namespace, squad) (squadron_squad_desired_servers > 0) > 0.5
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: More than half of the servers of {{ $labels.namespace }}/{{ $labels.squad }} are not ready.
      - alert: SquadronDrainStuck
        expr: max by (namespace, squad) (squadron_oldest_drain_seconds) > 6 * 3600
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: A server in {{ $labels.namespace }}{{ with $labels.squad }}/{{ . }}{{ end }} has drained for over six hours.
      - alert: SquadronProbesFailing
        expr: max by (namespace, squad) (squadron_probe_failing_servers) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Hooks give no answer for {{ $value }} of the servers in {{ $labels.namespace }}{{ with $labels.squad }}/{{ . }}{{ end }}.
      - alert: SquadronAutoscalerAtMaximum
        expr: max by (namespace, squad, autoscaler) (squadron_autoscaler_condition{condition="ScalingLimited"}) == 1
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: maxReplicas keeps {{ $labels.namespace }}/{{ $labels.squad }} smaller than is asked for.
      - alert: SquadronAutoscalerNotReady
        expr: max by (namespace, squad, autoscaler) (squadron_autoscaler_condition{condition="Ready"}) == 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: The autoscaler {{ $labels.namespace }}/{{ $labels.autoscaler }} has a fault.
      - alert: SquadronHostPortsLow
        expr: max(squadron_host_ports_fullest_node / squadron_host_ports_per_node) > 0.9
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: A node uses {{ $value | humanizePercentage }} of the dynamic host ports.
