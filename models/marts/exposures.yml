exposures:
  - name: report
    label: HTML report
    type: dashboard
    description: The pages that `reconciler report` writes.
    owner: {name: Finance}
    depends_on:
      - ref('dim_currencies')
      - ref('dim_error_types')
      - ref('dim_vendors')
      - ref('fct_dispute_claims')
      - ref('fct_rate_changes')
      - ref('fct_accruals')
      - ref('fct_attention')
      - ref('fct_call_reconciliation')
      - ref('fct_destination_costs')
      - ref('fct_disputes')
      - ref('fct_false_answer_routes')
      - ref('fct_feed_coverage')
      - ref('fct_feed_gaps')
      - ref('fct_findings')
      - ref('fct_fraud_signals')
      - ref('fct_inventory_gaps')
      - ref('fct_invoice_bridge')
      - ref('fct_invoice_lines')
      - ref('fct_invoice_reconciliation')
      - ref('fct_load_batches')
      - ref('fct_doubts')
      - ref('fct_recoveries')
      - ref('fct_rejected_records')
      - ref('fct_vendor_clocks')
      - ref('fct_vendor_comparisons')
      - ref('fct_vendor_days')
      - ref('fct_vendor_errors')
      - ref('fct_vendor_scorecards')

  - name: dashboards
    label: BI dashboards
    type: dashboard
    description: Superset, Metabase, Power BI or Tableau, on marts.duckdb or a Parquet export.
    owner: {name: Finance}
    depends_on:
      - ref('dim_dates')
      - ref('dim_destinations')
      - ref('dim_vendors')
      - ref('fct_call_costs')
      - ref('fct_destination_costs')
      - ref('fct_vendor_comparisons')
      - ref('fct_vendor_days')
      - ref('fct_vendor_scorecards')

  - name: month_end_close
    label: Month-end close
    type: analysis
    description: The accruals, closed figures and adjustments that go into the books.
    owner: {name: Finance}
    depends_on:
      - ref('fct_accruals')
      - ref('fct_cycle_adjustments')
      - ref('fct_cycle_figures')
      - ref('fct_invoice_bridge')
      - ref('fct_recoveries')

  - name: dispute_packs
    label: Dispute packs
    type: application
    description: The workbook and letter that `reconciler dispute` writes for a vendor.
    owner: {name: Billing audit}
    depends_on:
      - ref('dim_error_types')
      - ref('fct_number_holdings')
      - ref('fct_call_costs')
      - ref('fct_call_reconciliation')
      - ref('fct_dispute_claims')
      - ref('fct_disputes')
      - ref('fct_findings')
      - ref('fct_invoice_reconciliation')
      - ref('fct_load_batches')
      - ref('fct_vendor_days')
      - ref('fct_vendor_errors')

  - name: explanations
    label: Explanations
    type: application
    description: What `reconciler explain` says of a call, an error, a finding or a doubt.
    owner: {name: Billing audit}
    depends_on:
      - ref('dim_doubt_types')
      - ref('dim_error_types')
      - ref('fct_builds')
      - ref('fct_call_reconciliation')
      - ref('fct_call_records')
      - ref('fct_dispute_claims')
      - ref('fct_doubts')
      - ref('fct_duplicate_records')
      - ref('fct_findings')
      - ref('fct_invoice_reconciliation')
      - ref('fct_vendor_clocks')
      - ref('fct_vendor_errors')

  - name: lookups
    label: Abuse and legal look-ups
    type: application
    description: The calls and evidence that `reconciler lookup` gives.
    owner: {name: Abuse desk}
    depends_on:
      - ref('fct_number_holdings')
      - ref('fct_call_reconciliation')
      - ref('fct_duplicate_records')
      - ref('fct_feed_gaps')
      - ref('fct_load_batches')
      - ref('fct_rejected_records')
      - ref('fct_vendor_clocks')
      - ref('fct_vendor_errors')

  - name: fraud_watch
    label: Fraud watch
    type: analysis
    description: The daily review of unusual calling and suspect routes.
    owner: {name: Fraud desk}
    depends_on:
      - ref('fct_false_answer_routes')
      - ref('fct_fraud_signals')

  - name: number_inventory
    label: Number inventory
    type: analysis
    description: The review of our numbers against their rent and traffic.
    owner: {name: Number management}
    depends_on:
      - ref('fct_number_holdings')
      - ref('fct_inventory_gaps')

  - name: hand_off
    label: Downstream engines
    type: application
    description: The clean, tagged records that `reconciler export` hands on.
    owner: {name: Billing}
    depends_on:
      - ref('fct_call_records')
