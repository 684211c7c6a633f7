models:
  - name: fct_load_batches
    description: One row per file seen. records_read = records_loaded + records_duplicate + records_rejected.
    data_tests:
      - grain: {arguments: {columns: [batch_id]}}
    columns:
      - name: batch_id
        data_type: integer
        description: The batch's number, in order of arrival.
      - name: feed
        data_type: varchar
        description: The feed that claimed the file.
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
        description: The batch that holds this file's rows instead.
      - name: records_read
        data_type: bigint
        description: Records in the file. Titles, headers, totals and blank lines are not records.
      - name: records_loaded
        data_type: bigint
        description: Records that count.
      - name: records_duplicate
        data_type: bigint
        description: Records that were delivered more than once.
      - name: records_rejected
        data_type: bigint
        description: Records refused, or withdrawn with their file.
      - name: records_joined
        data_type: bigint
        description: Loaded records that are later parts of a call, and are reconciled under its first.
      - name: is_incomplete
        data_type: boolean
        description: Whether the file's header or trailer disagrees with its rows.
      - name: incomplete_reason
        data_type: varchar
        description: How they disagree.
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
        description: When it ended.
      - name: records
        data_type: bigint
        description: The records that it handled.
      - name: error
        data_type: varchar
        description: Why it failed, if it did.

  - name: fct_rejected_records
    description: One row per refused row.
    data_tests:
      - grain: {arguments: {columns: [row_key]}}
    columns:
      - name: row_key
        data_type: bigint
        description: Identifies the row.
      - name: batch_id
        data_type: integer
        description: Its batch.
        data_tests:
          - not_null
          - relationships: {arguments: {to: ref('fct_load_batches'), field: batch_id}}
      - name: feed
        data_type: varchar
        description: Its feed.
      - name: file
        data_type: varchar
        description: Its file.
      - name: line
        data_type: integer
        description: Its physical line, from 1.
      - name: reason
        data_type: varchar
        description: Why it was refused.
      - name: raw_text
        data_type: varchar
        description: The row as delivered.
      - name: is_harmless
        data_type: boolean
        description: The row is no call, charge or rate, such as a balance line, so nothing is lost with it.

  - name: fct_duplicate_records
    description: >
      One row per row of a loaded file that another row stands for. A file resent whole is in fct_load_batches
      instead.
    data_tests:
      - grain: {arguments: {columns: [row_key]}}
    columns:
      - name: row_key
        data_type: bigint
        description: Identifies the row.
      - name: batch_id
        data_type: integer
        description: Its batch.
      - name: file
        data_type: varchar
        description: Its file.
      - name: line
        data_type: integer
        description: Its physical line, from 1.
      - name: reason
        data_type: varchar
        description: >
          repeated (delivered before), joined (a later part of a call) or restated (an invoice line sent again).
      - name: repeats_batch_id
        data_type: integer
        description: The batch of the row that stands for it.
      - name: repeats_file
        data_type: varchar
        description: That row's file.
      - name: repeats_line
        data_type: integer
        description: That row's physical line.

  - name: fct_feed_gaps
    description: One row per stretch of time in which a feed's records may be missing.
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
        description: When it ends. Null if it has no known end.
      - name: reason
        data_type: varchar
        description: What is missing.
      - name: is_edge
        data_type: boolean
        description: Whether it is merely the time before the feed's first file or after its last.

  - name: fct_feed_coverage
    description: One row per feed of calls and UTC hour.
    data_tests:
      - grain: {arguments: {columns: [feed, hour_start]}}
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
      - name: hour_start
        data_type: timestamp
        description: The start of the hour.
      - name: files
        data_type: bigint
        description: Files with records in the hour.
      - name: records
        data_type: bigint
        description: Records in the hour, without repeats.
      - name: is_covered
        data_type: boolean
        description: Whether no gap touches the hour.
      - name: gap_reason
        data_type: varchar
        description: What is missing, if a gap does.

  - name: fct_attention
    description: One row per thing that a person should look at. A run's summary prints these.
    data_tests:
      - grain: {arguments: {columns: [position]}}
    columns:
      - name: position
        data_type: integer
        description: The place in the list, most urgent first.
      - name: needs_a_person
        data_type: boolean
        description: Whether data was refused or could not be fetched, which makes a run exit with status 3.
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
        description: What to do about it.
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
        description: When it began, in UTC. Whatever was loaded or decided before then is in the marts.
      - name: reconciler_version
        data_type: varchar
        description: The release that built them.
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
