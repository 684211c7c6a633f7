unit_tests:
  - name: a_later_file_corrects_only_the_time_and_vendors_that_it_speaks_of
    model: int_numbers_held
    given:
      - input: ref('stg_inventory')
        format: csv
        rows: |
          feed,recency,number,vendor,account,held_from,held_until
          f,1,released,v,a,2026-01-01,
          f,2,released,v,a,2026-01-01,2026-03-10
          f,1,reassigned,v,a,2026-01-01,
          f,2,reassigned,v,b,2026-03-05,
          f,1,two_files,w,a,2026-01-01,
          f,2,two_files,v,a,2026-01-01,
          f,1,history_added,v,b,2026-03-01,
          f,2,history_added,v,a,2026-01-01,2026-02-28
    expect:
      format: csv
      rows: |
        number,vendor,account,held_until
        released,v,a,2026-03-10
        reassigned,v,a,2026-03-04
        reassigned,v,b,
        two_files,w,a,
        two_files,v,a,
        history_added,v,b,
        history_added,v,a,2026-02-28
