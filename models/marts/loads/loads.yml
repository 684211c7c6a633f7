models:
  - name: fct_load_batches
    description: One row per delivered file. records_read = records_loaded + records_duplicate + records_rejected.
    data_tests:
      - grain: {arguments: {columns: [batch_id]}}
    columns:
      - name: batch_id
        data_type: integer
        description: The batch's number, in order of arrival.
      - name: feed
        data_type: varchar
        description: The feed to which the file belongs.
      - name: kind
        data_type: varchar
        description: The feed's kind.
      - name: vendor
        data_type: varchar
        description: The feed's vendor, where it names one.
      - name: file
        data_type: varchar
        description: The file's path under inbox/, or under the feed's url.
      - name: sha256
        data_type: varchar
        description: The hash of the file as delivered.
      - name: size_bytes
        data_type: bigint
        description: The size of the file as delivered.
      - name: original
        data_type: varchar
        description: The kept copy, relative to the workspace.
      - name: status
        data_type: varchar
        description: >
          loaded, failed, withdrawn, or duplicate for a resent file and for one that a later version replaced.
        data_tests:
          - not_null
          - accepted_values: {arguments: {values: [loaded, duplicate, failed, withdrawn]}}
      - name: reason
        data_type: varchar
        description: Why the file is not loaded.
      - name: repeats_batch_id
        data_type: integer
        description: For a duplicate file, the batch whose rows are counted instead.
      - name: records_read
        data_type: bigint
        description: The number of data rows in the file. Titles, headers, totals and blank lines are not counted.
      - name: records_loaded
        data_type: bigint
        description: The rows that are loaded and used in the results.
      - name: records_duplicate
        data_type: bigint
        description: The rows that are not counted, because they repeat other rows or were replaced.
      - name: records_rejected
        data_type: bigint
        description: The rows that were rejected. For a failed or withdrawn file, all its rows.
      - name: records_joined
        data_type: bigint
        description: The loaded rows that are later parts of a call, and are joined to the call's first part.
      - name: is_incomplete
        data_type: boolean
        description: Whether the file's header or trailer disagrees with its rows.
      - name: incomplete_reason
        data_type: varchar
        description: How the file's header or trailer disagrees with its rows.
      - name: sequence_number
        data_type: bigint
        description: The sender's own number for the file.
      - name: first_at
        data_type: timestamp
        description: The earliest call, or the earliest effective date of a deck.
      - name: last_at
        data_type: timestamp
        description: The latest call, or the latest effective date of a deck.
      - name: timezone
        data_type: varchar
        description: The zone of the file's times, where they are written with no offset. The marts hold them in UTC.
      - name: utc_offsets
        data_type: struct(from_at timestamp, minutes integer)[]
        description: >
          For CDRs, the offset that the file writes with its times, from each UTC time on. `minutes` is -300 for -05:00,
          and null where the times have no offset.

  - name: fct_batch_steps
    description: One row per step that a batch went through.
    data_tests:
      - grain: {arguments: {columns: [batch_id, step_number]}}
    columns:
      - name: batch_id
        data_type: integer
        description: The batch.
      - name: step_number
        data_type: integer
        description: The step's place in the batch's history, from 1.
      - name: feed
        data_type: varchar
        description: The batch's feed.
      - name: file
        data_type: varchar
        description: The batch's file.
      - name: step
        data_type: varchar
        description: collected, extracted, loaded, transformed or exported.
      - name: started_at
        data_type: timestamp
        description: When the step began.
      - name: finished_at
        data_type: timestamp
        description: When the step ended.
      - name: records
        data_type: bigint
        description: The number of rows that the step handled.
      - name: error
        data_type: varchar
        description: Why the step failed. Null if the step succeeded.

  - name: fct_rejected_records
    description: One row per rejected row, which is a row of a file that could not be loaded.
    data_tests:
      - grain: {arguments: {columns: [row_key]}}
    columns:
      - name: row_key
        data_type: bigint
        description: Identifies the row.
      - name: batch_id
        data_type: integer
        description: The batch that delivered the row.
        data_tests:
          - not_null
          - relationships: {arguments: {to: ref('fct_load_batches'), field: batch_id}}
      - name: feed
        data_type: varchar
        description: The feed of the file that contains the row.
      - name: file
        data_type: varchar
        description: The file that contains the row.
      - name: line
        data_type: integer
        description: The line number of the row in the file, from 1.
      - name: reason
        data_type: varchar
        description: Why the row was rejected.
      - name: raw_text
        data_type: varchar
        description: The row as delivered.
      - name: is_harmless
        data_type: boolean
        description: True if the row is not a call, charge or rate, so nothing is lost. An example is a balance line.

  - name: fct_duplicate_records
    description: >-
      One row per row of a loaded file that is not counted separately, because another row is counted instead. A file
      that was sent again whole is in fct_load_batches.
    data_tests:
      - grain: {arguments: {columns: [row_key]}}
    columns:
      - name: row_key
        data_type: bigint
        description: Identifies the row.
      - name: batch_id
        data_type: integer
        description: The batch that delivered the row.
      - name: file
        data_type: varchar
        description: The file that contains the row.
      - name: line
        data_type: integer
        description: The line number of the row in the file, from 1.
      - name: reason
        data_type: varchar
        description: >-
          repeated (delivered before), corrected (replaced by a correction), joined (a later part of a call) or restated
          (an invoice line sent again).
      - name: repeats_batch_id
        data_type: integer
        description: The batch of the row that is counted instead.
      - name: repeats_file
        data_type: varchar
        description: The file of the row that is counted instead.
      - name: repeats_line
        data_type: integer
        description: The line number of the row that is counted instead.

  - name: fct_feed_gaps
    description: One row per period in which a feed's rows may be missing.
    data_tests:
      - grain: {arguments: {columns: [feed, gap_from, gap_until, reason]}}
    columns:
      - name: feed
        data_type: varchar
        description: The feed.
      - name: kind
        data_type: varchar
        description: call_log or vendor_cdr.
      - name: vendor
        data_type: varchar
        description: The feed's vendor, where it names one.
      - name: gap_from
        data_type: timestamp
        description: When the gap begins. Null if it has no known beginning.
      - name: gap_until
        data_type: timestamp
        description: When the gap ends. Null if the gap has no known end.
      - name: reason
        data_type: varchar
        description: What is missing.
      - name: is_edge
        data_type: boolean
        description: True if the gap is only the time before the feed's first file or after its last file.

  - name: fct_feed_coverage
    description: One row per UTC hour and feed of call logs, CDRs or usage logs.
    data_tests:
      - grain: {arguments: {columns: [feed, hour_start]}}
    columns:
      - name: feed
        data_type: varchar
        description: The feed.
      - name: kind
        data_type: varchar
        description: call_log, vendor_cdr or usage_log.
      - name: vendor
        data_type: varchar
        description: The feed's vendor, where it names one.
      - name: hour_start
        data_type: timestamp
        description: The start of the hour.
      - name: files
        data_type: bigint
        description: The number of files with rows in the hour.
      - name: records
        data_type: bigint
        description: The number of rows in the hour, without duplicates.
      - name: is_covered
        data_type: boolean
        description: True if no part of the hour is in a gap of the feed.
      - name: gap_reason
        data_type: varchar
        description: What is missing in the hour. Null if the hour is covered.

  - name: fct_attention
    description: One row per thing that a person should look at. A run's summary prints these.
    data_tests:
      - grain: {arguments: {columns: [position]}}
    columns:
      - name: position
        data_type: integer
        description: The place in the list. Items that need a person come first, and then those with the most money.
      - name: needs_a_person
        data_type: boolean
        description: True if data was rejected, is incomplete or could not be fetched. The run then exits with status 3.
      - name: topic
        data_type: varchar
        description: The kind of problem.
      - name: subject
        data_type: varchar
        description: The file, feed or vendor concerned.
      - name: problem
        data_type: varchar
        description: What is wrong.
      - name: advice
        data_type: varchar
        description: What to do about the problem.
      - name: amount
        data_type: decimal(38, 8)
        description: The money that is held, unchecked or exposed to fraud. Null where no amount is known.
      - name: currency
        data_type: varchar
        description: The currency of the amount.

  - name: fct_builds
    description: One row, about the build that made these marts.
    data_tests:
      - grain: {arguments: {columns: [built_at]}}
    columns:
      - name: built_at
        data_type: timestamp
        description: When the build began, in UTC. Everything loaded or decided before then is in the marts.
      - name: reconciler_version
        data_type: varchar
        description: The release of Reconciler that built the marts.
      - name: workspace
        data_type: varchar
        description: The workspace's folder, under which the call-level marts have their files.
      - name: project
        data_type: varchar
        description: The dbt project's folder. Null for the installed one.
      - name: build_id
        data_type: varchar
        description: Identifies the build. A Parquet export names it in its manifest.
      - name: project_version
        data_type: varchar
        description: The version in the project's dbt_project.yml, if it states one.
      - name: project_commit
        data_type: varchar
        description: The project's git commit, followed by -dirty if it had other changes. Null if it is not in git.
      - name: project_fingerprint
        data_type: varchar
        description: A hash of the project's models, macros and seeds. It is the same for two builds of the same files.
      - name: vars
        data_type: varchar
        description: The values given to dbt with --vars, as JSON. Null if there were none.
