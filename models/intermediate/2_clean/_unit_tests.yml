unit_tests:
  - name: usage_counts_once_for_each_id_and_once_for_each_row_of_a_file_without_ids
    model: int_hourly_usage
    given:
      - input: source('raw', 'usage_log')
        format: sql
        rows: |
          select *, 'v' as vendor, date '2026-03-10' as day, timestamp '2026-03-10 12:00' as occurred_at, true as is_utc
          from (values (1, 'a', 'sms', 1), (1, 'a', 'sms', 3), (1, 'b', 'sms', 1), (1, null, 'mms', 1),
              (1, null, 'mms', 1), (2, null, 'mms', 1)) as events (batch_id, event_id, unit, quantity)
      - input: ref('stg_call_batches')
        rows: [{batch_id: 1, feed: texts, timezone: UTC, file_order: "1"}, {batch_id: 2, feed: texts, timezone: UTC, file_order: "2"}]
    expect:
      format: csv
      rows: |
        batch_id,unit,quantity,repeated_count
        1,sms,4,1
        1,mms,2,0
        2,mms,0,1
