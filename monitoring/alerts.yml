# Prometheus alert rules for cauril-webhooks. The threshold of CaurilStalled must exceed every group's timeout.
groups:
  - name: cauril-webhooks
    rules:
      - alert: CaurilEventsDead
        expr: max by (job, group) (cauril_group_dead_jobs) > 0
        labels: {severity: page}
        annotations: {summary: "Jobs of {{ $labels.group }} are dead. Fix the cause, then replay them in the console."}
      - alert: CaurilCannotStore
        expr: max by (job) (cauril_healthy) == 0
        for: 2m
        labels: {severity: page}
        annotations: {summary: "No node can store events. Cauril retries for 72 hours."}
      - alert: CaurilStalled
        expr: max by (job, group) (cauril_group_overdue_seconds) > 600 unless max by (job, group) (cauril_group_paused) == 1
        for: 5m
        labels: {severity: page}
        annotations: {summary: "Due jobs of {{ $labels.group }} are not being run. Look for hung observers or too few workers."}
      - alert: CaurilJobsUnrunnable
        expr: max by (job, group) (cauril_group_unrunnable_jobs) > 0
        for: 10m
        labels: {severity: page}
        annotations: {summary: "No live node can run jobs of {{ $labels.group }}. Deploy their observers, or dismiss the jobs."}
      - alert: CaurilTypeBlocked
        expr: max by (job, group, type) (cauril_type_blocked) == 1
        for: 2m
        labels: {severity: page}
        annotations: {summary: "Observers of {{ $labels.type }} in {{ $labels.group }} hang after their timeout, so a node no longer claims that type."}
      - alert: CaurilSignaturesRefused
        expr: |
          sum by (job) (increase(cauril_deliveries_total{outcome="bad_signature"}[30m]))
            > sum by (job) (increase(cauril_deliveries_total{outcome=~"accepted|duplicate"}[30m]))
        for: 15m
        labels: {severity: page}
        annotations: {summary: "Most signatures are rejected. The console's overview has the diagnosis."}
      - alert: CaurilResponding503
        expr: sum by (job) (increase(cauril_deliveries_total{outcome="unavailable"}[30m])) > 0
        labels: {severity: ticket}
        annotations: {summary: "Webhooks were not stored, and depend on Cauril's retries. The console's overview has the cause."}
      - alert: CaurilConflicts
        expr: sum by (job) (increase(cauril_deliveries_total{outcome="conflict"}[30m])) > 0
        labels: {severity: ticket}
        annotations: {summary: "A known event id arrived with a different body. Only the first body is processed."}
      - alert: CaurilAfterSuccessFailed
        expr: sum by (job) (increase(cauril_after_success_failures_total[30m])) > 0
        labels: {severity: ticket}
        annotations: {summary: "An AFTER_SUCCESS observer failed and is not retried. The server log has the event id."}
      - alert: CaurilEventsFailing
        expr: max by (job) (cauril_failing_events) > 0 and max by (job) (cauril_oldest_waiting_seconds) > 900
        for: 5m
        labels: {severity: ticket}
        annotations: {summary: "Events have been failing for 15 minutes."}
      - alert: CaurilLeftPaused
        expr: max by (job) (cauril_pauses) > 0
        for: 1h
        labels: {severity: ticket}
        annotations: {summary: "Processing has been paused for an hour."}
