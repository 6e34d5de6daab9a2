models:
  - name: tickets
    description: One row per support ticket.
    semantic_model: {enabled: true}
    agg_time_dimension: opened_at
    columns:
      - {name: ticket_id, entity: {name: ticket, type: primary}}
      - {name: account_id, entity: {name: account, type: foreign}}
      - {name: opened_at, granularity: hour, dimension: time}
      - name: priority
        dimension:
          type: categorical
          label: Priority
          config: {meta: {synonyms: [severity]}}
      - {name: topic, dimension: {type: categorical, label: Topic}}
    metrics:
      - name: tickets
        label: Tickets
        description: Support tickets opened.
        type: simple
        agg: count
        expr: ticket_id
        config: {meta: {synonyms: [support tickets, support requests, ticket volume]}}
      - name: median_response_time
        label: Median response time
        description: The median wait for a first reply.
        type: simple
        agg: median
        expr: response_minutes
        config: {meta: {unit: minutes}}
      - name: average_response_time
        label: Average response time
        description: The mean wait for a first reply.
        type: simple
        agg: average
        expr: response_minutes
        config: {meta: {unit: minutes}}
