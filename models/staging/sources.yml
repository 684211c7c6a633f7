sources:
  - name: raw
    description: >
      Rows as the loader read them, from batches with the status loaded. Their columns are listed in
      src/reconciler/records.py. Calls and usage are limited to the vendor-days that this build cleans.
    tables:
      - name: call_log
        description: One row per record in our switches' logs.
        config:
          freshness: {warn_after: {count: 2, period: day}}
          loaded_at_query: >
            select max(finished_at) from ledger.batch_steps inner join ledger.batches using (batch_id)
            where step = 'loaded' and kind = 'call_log'
      - name: vendor_cdr
        description: One row per CDR from a vendor.
        config:
          freshness: {warn_after: {count: 7, period: day}}
          loaded_at_query: >
            select max(finished_at) from ledger.batch_steps inner join ledger.batches using (batch_id)
            where step = 'loaded' and kind = 'vendor_cdr'
      - {name: whole_call_log, description: "All the rows of each file that has a row in call_log, whatever their days."}
      - {name: whole_vendor_cdr, description: The same for vendor_cdr.}
      - {name: rate_deck, description: One row per prefix on a line of a rate deck.}
      - {name: destination_codes, description: One row per prefix on a line of a code list.}
      - name: invoice
        description: One row per invoice line.
        config:
          freshness: {warn_after: {count: 45, period: day}}
          loaded_at_query: >
            select max(finished_at) from ledger.batch_steps inner join ledger.batches using (batch_id)
            where step = 'loaded' and kind = 'invoice'
      - {name: inventory, description: One row per number and period for which it was ours.}
      - {name: usage_log, description: "One row per event in our own logs of what is billed by the unit."}
      - {name: rejected, description: "One row per rejected row, with its text and the reason."}

  - name: ledger
    description: A copy of the workspace's ledger. Its tables are defined in src/reconciler/ledger/migrations.
    tables:
      - {name: batches, description: One row per file seen.}
      - {name: batch_steps, description: One row per step that a batch went through.}
      - {name: batch_days, description: One row per batch of calls and vendor-day that it touches.}
      - {name: waiting_batches, description: One row per batch that waits for an archived cycle to be restored.}
      - {name: replaced_rows, description: One row per deck row or invoice line that a later version has replaced.}
      - {name: collection_problems, description: One row per thing that the latest collection could not do.}
      - {name: claim_decisions, description: One row per decision to release or dismiss claims.}
      - {name: decided_claims, description: One row per decision and claim that it covers.}
      - {name: decided_days, description: 'One row per decision and vendor, with the days of its calls.'}
      - {name: doubt_answers, description: One row per doubt that a decision answered for good.}
      - {name: disputes, description: One row per pack that was sent.}
      - {name: dispute_claims, description: One row per sent pack and claim.}
      - {name: dispute_events, description: One row per state recorded for a dispute.}
      - {name: answered_claims, description: One row per returned file and claim that it answers.}
      - {name: escalated_claims, description: One row per sent escalation and claim that it restates.}
      - {name: closings, description: One row each time a vendor's cycle is closed.}
      - {name: closed_figures, description: One row per figure or adjustment that a closing froze.}

  - name: settings
    description: reconciler.yml, validated, with its defaults filled in, as JSON.
    tables:
      - {name: general, description: One row with the keys outside vendors and feeds.}
      - {name: vendors, description: One row per vendor.}
      - {name: terms, description: One row per vendor and date from which a set of terms applies.}
      - {name: feeds, description: One row per feed.}

  - name: build
    description: What this build redoes.
    tables:
      - name: archived_cycles
        description: One row per archived cycle, with whether its inputs or the models have changed since.
      - {name: days_to_clean, description: One row per vendor and UTC day that the raw calls are limited to.}
      - {name: this_build, description: "One row, with when this build began, and from what."}
