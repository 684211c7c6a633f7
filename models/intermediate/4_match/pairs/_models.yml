models:
  - name: int_match_hours
    description: One row per vendor and hour of its clock that matching looks at.
    data_tests:
      - grain: {arguments: {columns: [vendor, vendor_hour]}}

  - name: int_calls_to_match
    description: >
      One row per call of ours in those hours, in integers, on the vendor's clock. due_ms is the earliest time at
      which its CDR could be stamped.
    data_tests:
      - unique_key: {arguments: {column: call_key}}

  - name: int_records_to_match
    description: >
      One row per CDR in those hours, in integers. Reversals, and the charges that they cancel, are left
      out.
    data_tests:
      - unique_key: {arguments: {column: record_key}}

  - name: int_pairs_by_id
    description: Step 1. One row per pair that shares a call id.
    data_tests:
      - unique_key: {arguments: {column: call_key}}

  - name: int_pairs_in_order
    description: Step 2. One row per pair in a burst where both sides have equally many rows that agree in order.
    data_tests:
      - unique_key: {arguments: {column: call_key}}

  - name: int_contested_records
    description: One row per CDR that steps 1 and 2 left.
    data_tests:
      - unique_key: {arguments: {column: record_key}}

  - name: int_contested_calls
    description: One row per call that steps 1 and 2 left and an unpaired CDR could be, with the time of its redial.
    data_tests:
      - unique_key: {arguments: {column: call_key}}

  - name: int_repeated_ids
    description: One row per unpaired CDR that has the id of a call already paired.
    data_tests:
      - unique_key: {arguments: {column: record_key}}

  - name: int_candidates
    description: One row per unpaired call and unpaired CDR that could be a pair by their numbers and times.
    data_tests:
      - grain: {arguments: {columns: [call_key, record_key]}, config: {where: "record_key % 16 = 0"}}

  - name: int_candidates_scored
    description: One row per candidate, with the odds that its delay and duration give it.
    data_tests:
      - grain: {arguments: {columns: [call_key, record_key]}, config: {where: "record_key % 16 = 0"}}

  - name: int_candidates_weighed
    description: One row per candidate that can still win, with its probability given its rivals.
    data_tests:
      - grain: {arguments: {columns: [call_key, record_key]}, config: {where: "record_key % 16 = 0"}}

  - name: int_pairs_likeliest
    description: Step 3. One row per pair chosen among the candidates.
    data_tests:
      - unique_key: {arguments: {column: call_key}}

  - name: int_pairs_leftover
    description: >
      Step 4. One row per pair of an answered call and a CDR of the right length that were too far apart, or
      differed in caller, to be candidates.
    data_tests:
      - unique_key: {arguments: {column: call_key}}

  - name: int_pairs
    description: One row per pair, from all four steps. No call or CDR is in two.
    data_tests:
      - unique_key: {arguments: {column: call_key}}
      - unique_key: {arguments: {column: record_key}}

  - name: int_unpaired_records
    description: One row per CDR that no call of ours explains.
    data_tests:
      - unique_key: {arguments: {column: record_key}}

  - name: int_vendor_only_records
    description: One row per CDR that is reconciled without a call, because it is unpaired, a reversal or cancelled.
    data_tests:
      - unique_key: {arguments: {column: record_key}}

  - name: int_repeated_charges
    description: One row per unpaired CDR that bills the same call as another.
    data_tests:
      - unique_key: {arguments: {column: record_key}}

  - name: int_doubtful_records
    description: One row per CDR whose claim another plausible pairing would lower.
    data_tests:
      - unique_key: {arguments: {column: record_key}}

  - name: int_uneven_pairs
    description: One row per pair whose CDR is longer or shorter than the call.

  - name: int_continued_calls
    description: One row per row of ours that one CDR bills with others, with their whole talk time.
    data_tests:
      - grain: {arguments: {columns: [row_key]}}

  - name: int_continued_records
    description: One row per CDR that continues a call whose first CDR paired.
    data_tests:
      - grain: {arguments: {columns: [record_key]}}

  - name: int_absorbed_parts
    description: One row per later part of a call, which is reconciled under its first part, with the call's totals.
    data_tests:
      - grain: {arguments: {columns: [row_key]}}
