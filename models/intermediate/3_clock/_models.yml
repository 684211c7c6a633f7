models:
  - name: int_clock_votes
    description: One row per clock sample. Each votes for its gap as the offset between the clocks.

  - name: int_clock_peaks
    description: One row per vendor, feed of ours, day and gap on which the votes agree.
    data_tests:
      - grain: {arguments: {columns: [vendor, feed, day, peak_s]}}

  - name: int_clock_fits
    description: One row per peak, with the offset, drift, time step and spread of delays of the calls near it.
    data_tests:
      - grain: {arguments: {columns: [vendor, feed, day, peak_s]}}

  - name: int_clocks
    description: >
      One row per vendor, feed of ours and UTC hour: how far the vendor's clock is ahead, and how early or late
      a CDR can be.
    data_tests:
      - grain: {arguments: {columns: [vendor, feed, utc_hour]}}

  - name: int_clock_samples
    description: One row per sampled call and CDR to the same number within 15 hours.
    data_tests:
      - grain: {arguments: {columns: [call_key, record_key]}}

  - name: int_log_conventions
    description: >
      One row per vendor, feed of ours and day: whether a timestamp is the hang-up, the caller is rewritten, or the log
      has a row for each leg.
