# The fiscal year starts on February 1 and is named for the year it ends in.
project_configuration:
  time_spines:
    - node_relation: {schema_name: analytics, alias: dim_date}
      primary_column: {name: date_day, time_granularity: day}
      custom_granularities:
        - name: fiscal_year
        - name: fiscal_quarter
