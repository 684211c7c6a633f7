models:
  - name: fct_vendor_clocks
    description: >-
      One row per vendor, day and switch of ours, with the difference between the vendor's clock and ours, measured from
      the calls.
    data_tests:
      - grain: {arguments: {columns: [vendor, call_date, own_feed]}}
    columns:
      - name: vendor
        data_type: varchar
        description: The vendor whose clock is measured.
      - name: call_date
        data_type: date
        description: The UTC day.
      - name: own_feed
        data_type: varchar
        description: Our call log feed with which the vendor's clock is compared.
      - name: sample_count
        data_type: integer
        description: The number of calls used for the measurement.
      - name: offset_seconds
        data_type: double
        description: How far the vendor's clock is ahead of ours, measured on the calls that connected fastest.
      - name: drift_seconds_per_day
        data_type: double
        description: How much offset_seconds grows in a day.
      - name: time_step_seconds
        data_type: integer
        description: The precision of the vendor's timestamps, such as 60 for whole minutes.
      - name: median_delay_seconds
        data_type: double
        description: The usual time from our timestamp to the vendor's, beyond the offset.
      - name: hang_up_stamped_by
        data_type: varchar
        description: >-
          `vendor` or `own`, if only that side's timestamp marks the end of the call. Otherwise null.
      - name: is_caller_rewritten
        data_type: boolean
        description: >-
          True if the CDRs show a different caller from our log on most calls, as happens behind a session border
          controller (SBC).
      - name: has_row_per_leg
        data_type: boolean
        description: True if our log has two rows for most calls. The two rows count as one call.
