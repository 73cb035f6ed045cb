# "make test-alerts" runs these. Each alert stays quiet for a healthy neighbour or time, and then fires.
rule_files: [../../config/chart/monitoring/alerts.yaml]
tests:
  - name: a standby alone is no leader
    interval: 1m
    input_series:
      - {series: 'squadron_leader{instance="a"}', values: 1x10 stale}
      - {series: 'squadron_leader{instance="b"}', values: 0x20}
    alert_rule_test:
      - {alertname: SquadronNoLeader, eval_time: 15m}
      - alertname: SquadronNoLeader
        eval_time: 17m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations: {summary: "No manager leads, or none is scraped. Nothing scales or heals."}

  - name: errors add up over managers, and strangers do not hide them
    interval: 1m
    input_series:
      - {series: 'squadron_allocation_requests_total{instance="a", code="OK"}', values: 0+90x30}
      - {series: 'squadron_allocation_requests_total{instance="a", code="Unauthenticated"}', values: 0+9000x30}
      - {series: 'squadron_allocation_requests_total{instance="b", code="Unavailable"}', values: 0+1x10 20+10x20}
    alert_rule_test:
      - {alertname: SquadronAllocationErrors, eval_time: 10m}
      - alertname: SquadronAllocationErrors
        eval_time: 25m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations: {summary: 10% of allocations fail at the API server.}

  - name: refusals are judged by Squad
    interval: 1m
    input_series:
      - {series: 'squadron_allocation_requests_total{namespace="games", squad="arena", code="OK"}', values: 0+30x20}
      - {series: 'squadron_allocation_requests_total{namespace="games", squad="arena", code="ResourceExhausted"}', values: 0+10x20}
      - {series: 'squadron_allocation_requests_total{namespace="games", squad="fine", code="OK"}', values: 0+1000x20}
      - {series: 'squadron_allocation_requests_total{namespace="games", squad="fine", code="ResourceExhausted"}', values: 0+10x20}
      - {series: 'squadron_allocation_requests_total{code="ResourceExhausted"}', values: 0+1x20}
    alert_rule_test:
      - alertname: SquadronOutOfServers
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: critical, namespace: games, squad: arena}
            exp_annotations: {summary: 25% of the requests for games/arena find no server.}
          - exp_labels: {severity: critical}
            exp_annotations: {summary: 100% of the requests that name no Squad find no server.}

  - name: callers who ask to wait are not slow
    interval: 1m
    input_series:
      - {series: 'squadron_allocation_duration_seconds_bucket{wait="true", le="1"}', values: 0x40}
      - {series: 'squadron_allocation_duration_seconds_bucket{wait="true", le="5"}', values: 0+100x40}
      - {series: 'squadron_allocation_duration_seconds_bucket{wait="true", le="+Inf"}', values: 0+100x40}
      - {series: 'squadron_allocation_duration_seconds_bucket{wait="false", le="1"}', values: 0+100x20 2090+90x20}
      - {series: 'squadron_allocation_duration_seconds_bucket{wait="false", le="5"}', values: 0+100x40}
      - {series: 'squadron_allocation_duration_seconds_bucket{wait="false", le="+Inf"}', values: 0+100x40}
    alert_rule_test:
      - {alertname: SquadronAllocationSlow, eval_time: 20m}
      - alertname: SquadronAllocationSlow
        eval_time: 35m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: More than one allocation in a hundred takes over a second.}

  - name: conditions fire once, through a change of leader
    interval: 1m
    input_series:
      - {series: 'squadron_squad_condition{instance="a", namespace="games", squad="arena", condition="ReplicaFailure"}', values: 1x3 stale}
      - {series: 'squadron_squad_condition{instance="b", namespace="games", squad="arena", condition="ReplicaFailure"}', values: _x3 1x10}
      - {series: 'squadron_squad_condition{namespace="games", squad="arena", condition="Stalled"}', values: 0x10}
      - {series: 'squadron_squad_condition{namespace="games", squad="duel", condition="ReplicaFailure"}', values: 0x10}
      - {series: 'squadron_squad_condition{namespace="games", squad="duel", condition="Stalled"}', values: 1x10}
    alert_rule_test:
      - {alertname: SquadronReplicaFailure, eval_time: 4m}
      - alertname: SquadronReplicaFailure
        eval_time: 6m
        exp_alerts:
          - exp_labels: {severity: warning, namespace: games, squad: arena}
            exp_annotations: {summary: "Servers of games/arena cannot be created, or keep failing."}
      - alertname: SquadronSquadStalled
        eval_time: 6m
        exp_alerts:
          - exp_labels: {severity: warning, namespace: games, squad: duel}
            exp_annotations: {summary: "The rollout of games/duel has failed, or its template cannot be used."}

  - name: unready servers are not counted twice while two managers claim to lead
    interval: 1m
    input_series:
      - {series: 'squadron_squad_desired_servers{namespace="games", squad="arena"}', values: 10x20}
      - {series: 'squadron_servers{namespace="games", squad="arena", state="starting"}', values: 3x20}
      - {series: 'squadron_servers{namespace="games", squad="arena", state="unready"}', values: 3x20}
      - {series: 'squadron_squad_desired_servers{namespace="games", squad="fine"}', values: 10x20}
      - {series: 'squadron_servers{instance="a", namespace="games", squad="fine", state="starting"}', values: 4x20}
      - {series: 'squadron_servers{instance="b", namespace="games", squad="fine", state="starting"}', values: 4x20}
      - {series: 'squadron_servers{instance="a", namespace="games", squad="fine", state="available"}', values: 6x20}
    alert_rule_test:
      - alertname: SquadronServersNotReady
        eval_time: 16m
        exp_alerts:
          - exp_labels: {severity: warning, namespace: games, squad: arena}
            exp_annotations: {summary: More than half of the servers of games/arena are not ready.}

  - name: drains and hooks, with a Squad and without
    interval: 1m
    input_series:
      - {series: 'squadron_oldest_drain_seconds{namespace="games", squad="arena"}', values: 21600+60x20}
      - {series: 'squadron_oldest_drain_seconds{namespace="games"}', values: 3600+60x20}
      - {series: 'squadron_probe_failing_servers{namespace="games", squad="arena"}', values: 0x8 1x5 0x6}
      - {series: 'squadron_probe_failing_servers{namespace="games"}', values: 2x20}
    alert_rule_test:
      - alertname: SquadronDrainStuck
        eval_time: 12m
        exp_alerts:
          - exp_labels: {severity: warning, namespace: games, squad: arena}
            exp_annotations: {summary: A server in games/arena has drained for over six hours.}
      - alertname: SquadronProbesFailing
        eval_time: 12m
        exp_alerts:
          - exp_labels: {severity: warning, namespace: games}
            exp_annotations: {summary: Hooks give no answer for 2 of the servers in games.}

  - name: autoscalers
    interval: 1m
    input_series:
      - {series: 'squadron_autoscaler_condition{namespace="games", squad="arena", autoscaler="a", condition="Ready"}', values: 1x20}
      - {series: 'squadron_autoscaler_condition{namespace="games", squad="arena", autoscaler="a", condition="ScalingLimited"}', values: 1x20}
      - {series: 'squadron_autoscaler_condition{namespace="games", squad="duel", autoscaler="d", condition="Ready"}', values: 0x20}
      - {series: 'squadron_autoscaler_condition{namespace="games", squad="duel", autoscaler="d", condition="ScalingLimited"}', values: 0x20}
    alert_rule_test:
      - alertname: SquadronAutoscalerAtMaximum
        eval_time: 16m
        exp_alerts:
          - exp_labels: {severity: warning, namespace: games, squad: arena, autoscaler: a}
            exp_annotations: {summary: maxReplicas keeps games/arena smaller than is asked for.}
      - alertname: SquadronAutoscalerNotReady
        eval_time: 16m
        exp_alerts:
          - exp_labels: {severity: warning, namespace: games, squad: duel, autoscaler: d}
            exp_annotations: {summary: The autoscaler games/d has a fault.}

  - name: host ports
    interval: 1m
    input_series:
      - {series: squadron_host_ports_per_node, values: 100x40}
      - {series: squadron_host_ports_fullest_node, values: 90x20 95x20}
    alert_rule_test:
      - {alertname: SquadronHostPortsLow, eval_time: 20m}
      - alertname: SquadronHostPortsLow
        eval_time: 37m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: A node uses 95% of the dynamic host ports.}
