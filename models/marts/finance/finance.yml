models:
  - name: fct_call_costs
    description: >
      One row per vendor, UTC day, cycle, direction, destination and account, with calls and their cost.
      Use fct_destination_costs unless you need accounts.
    data_tests:
      - grain:
          arguments: {columns: [vendor, call_date, billing_cycle, direction, destination, account]}
          config: {where: "call_date >= (select max(day) - 2 from ledger.batch_days) and hash(account) % 16 = 0"}
    columns:
      - name: vendor
        data_type: varchar
        description: Who carried the calls. Null for calls over no known vendor.
      - name: call_date
        data_type: date
        description: The UTC day.
      - name: billing_cycle
        data_type: date
        description: The first day of the vendor's cycle. A UTC day can touch two.
      - name: direction
        data_type: varchar
        description: outbound or inbound.
      - name: destination
        data_type: varchar
        description: Where the called number is. See dim_destinations.
      - name: account
        data_type: varchar
        description: Our subscriber's account. Null where our log names none, or has no such call.
      - name: own_calls
        data_type: bigint
        description: Our calls, answered or not.
      - name: answered_calls
        data_type: bigint
        description: Our answered calls.
      - name: talk_seconds
        data_type: decimal(18, 3)
        description: Their talk time, by our log.
      - name: billed_seconds
        data_type: bigint
        description: The seconds that the vendor billed.
      - name: billed_amount
        data_type: decimal(38, 8)
        description: The vendor's charges. Null if it lists none.
      - name: expected_amount
        data_type: decimal(38, 8)
        description: The calls priced by contract, unbilled ones included, as in fct_call_reconciliation.
      - name: unbilled_amount
        data_type: decimal(38, 8)
        description: The part of that for answered calls of ours that the vendor has not listed.
      - name: unrated_amount
        data_type: decimal(38, 8)
        description: The charges of calls that no rate covers.
      - name: unclaimable_amount
        data_type: decimal(38, 8)
        description: The overcharges on these calls that are held or dismissed.
      - name: cost_amount
        data_type: decimal(38, 8)
        description: >
          What the calls cost us: the expected, unrated and unclaimable amounts together. Bundles, volume tiers and a
          shortfall on a commitment have rows of their own, with those names as the destination.
      - name: currency
        data_type: varchar
        description: The currency of the amounts. Group by it before adding vendors together.

  - name: fct_destination_costs
    description: >
      One row per vendor, UTC day, cycle, direction and destination. It is fct_call_costs without accounts, and small
      enough for any dashboard.
    data_tests:
      - grain: {arguments: {columns: [vendor, call_date, billing_cycle, direction, destination]}}
    columns:
      - name: vendor
        data_type: varchar
        description: Who carried the calls. Null for calls over no known vendor.
      - name: call_date
        data_type: date
        description: The UTC day.
        data_tests:
          - not_null
          - relationships: {arguments: {to: ref('dim_dates'), field: calendar_date}}
      - name: billing_cycle
        data_type: date
        description: The first day of the vendor's cycle. A UTC day can touch two.
      - name: direction
        data_type: varchar
        description: outbound or inbound.
      - name: destination
        data_type: varchar
        description: Where the called number is. See dim_destinations.
        data_tests:
          - not_null
          - relationships: {arguments: {to: ref('dim_destinations'), field: destination}}
      - name: own_calls
        data_type: bigint
        description: Our calls, answered or not.
      - name: answered_calls
        data_type: bigint
        description: Our answered calls.
      - name: talk_seconds
        data_type: decimal(18, 3)
        description: Their talk time, by our log.
      - name: billed_seconds
        data_type: bigint
        description: The seconds that the vendor billed.
      - name: billed_amount
        data_type: decimal(38, 8)
        description: The vendor's charges. Null if it lists none.
      - name: expected_amount
        data_type: decimal(38, 8)
        description: The calls priced by contract, unbilled ones included, as in fct_call_reconciliation.
      - name: unbilled_amount
        data_type: decimal(38, 8)
        description: The part of that for answered calls of ours that the vendor has not listed.
      - name: unrated_amount
        data_type: decimal(38, 8)
        description: The charges of calls that no rate covers.
      - name: unclaimable_amount
        data_type: decimal(38, 8)
        description: The overcharges on these calls that are held or dismissed.
      - name: cost_amount
        data_type: decimal(38, 8)
        description: >
          What the calls cost us: the expected, unrated and unclaimable amounts together. Bundles, volume tiers and a
          shortfall on a commitment have rows of their own, with those names as the destination.
      - name: currency
        data_type: varchar
        description: The currency of the amounts. Group by it before adding vendors together.

  - name: fct_cycle_costs
    description: One row per vendor and billing cycle, with what its calls should cost by the contract.
    data_tests:
      - grain: {arguments: {columns: [vendor, billing_cycle]}}
    columns:
      - name: vendor
        data_type: varchar
        description: Who carried the calls.
      - name: billing_cycle
        data_type: date
        description: The first day of the vendor's cycle.
      - name: list_amount
        data_type: decimal(38, 8)
        description: Our calls at the deck's rates. A CDR with no rate counts at its own charge.
      - name: bundle_amount
        data_type: decimal(38, 8)
        description: What the bundles take off.
      - name: tier_amount
        data_type: decimal(38, 8)
        description: What volume tiers take off.
      - name: shortfall_amount
        data_type: decimal(38, 8)
        description: What the rest falls short of the commitment.
      - name: cost_amount
        data_type: decimal(38, 8)
        description: list_amount, less bundle_amount and tier_amount, plus shortfall_amount.
      - name: currency
        data_type: varchar
        description: The currency of the amounts.
      - name: problem
        data_type: varchar
        description: Why a stated term could not be applied. Null if all were applied.

  - name: fct_accruals
    description: One row per vendor and cycle, with the usage that no loaded invoice bills yet.
    data_tests:
      - grain: {arguments: {columns: [vendor, billing_cycle]}}
    columns:
      - name: vendor
        data_type: varchar
        description: Who carried the calls.
      - name: billing_cycle
        data_type: date
        description: The first day of the vendor's cycle.
      - name: uninvoiced_records
        data_type: bigint
        description: The vendor's CDRs that belong to no loaded invoice.
      - name: uninvoiced_amount
        data_type: decimal(38, 8)
        description: Their charges, or their contract price where the vendor lists no charges.
      - name: uninvoiced_expected_amount
        data_type: decimal(38, 8)
        description: What the contract allows for them.
      - name: unlisted_calls
        data_type: bigint
        description: Our answered calls that the vendor has neither listed nor, as far as can be told, invoiced.
      - name: unlisted_amount
        data_type: decimal(38, 8)
        description: Their contract price. A call that no deck row covers adds nothing.
      - name: presumed_invoiced_amount
        data_type: decimal(38, 8)
        description: The price of unlisted calls in an invoice whose CDRs are incomplete. It is not accrued.
      - name: discount_amount
        data_type: decimal(38, 8)
        description: What bundles and volume tiers take off the uninvoiced calls, as far as their CDRs do not show it.
      - name: shortfall_amount
        data_type: decimal(38, 8)
        description: What the cycle's calls so far fall short of the commitment, until the whole cycle is invoiced.
      - name: accrued_amount
        data_type: decimal(38, 8)
        description: uninvoiced_amount plus unlisted_amount, less discount_amount, plus shortfall_amount.
      - name: unrated_minutes
        data_type: decimal(18, 2)
        description: The minutes of calls that add nothing to the accrual, because they have no rate and no charge.
      - name: warning
        data_type: varchar
        description: Why the accrual may be wrong. Null if nothing suggests so.
      - name: currency
        data_type: varchar
        description: The currency of the amounts.

  - name: fct_vendor_scorecards
    description: One row per vendor and cycle, with the quality of its routes and of its billing.
    data_tests:
      - grain: {arguments: {columns: [vendor, billing_cycle]}}
    columns:
      - name: vendor
        data_type: varchar
        description: Who carried the calls.
      - name: billing_cycle
        data_type: date
        description: The first day of the vendor's cycle.
      - name: own_calls
        data_type: bigint
        description: Our outbound calls, answered or not.
      - name: answered_calls
        data_type: bigint
        description: Those that were answered.
      - name: answer_ratio
        data_type: double
        description: answered_calls over own_calls, known as ASR. It is 1 for a log that lists only answered calls.
      - name: mean_duration_seconds
        data_type: double
        description: The mean talk time of the answered calls, known as ACD.
      - name: vendor_records
        data_type: bigint
        description: The vendor's records.
      - name: match_rate
        data_type: double
        description: The share of them paired with a call of ours.
      - name: wrong_records
        data_type: bigint
        description: Those with a proved error.
      - name: error_rate
        data_type: double
        description: wrong_records over vendor_records.
      - name: billed_amount
        data_type: decimal(38, 8)
        description: The charges of the vendor's records.
      - name: overcharged_amount
        data_type: decimal(38, 8)
        description: The proved errors in them. Errors on an invoice's own lines are not counted.
      - name: overcharged_share
        data_type: double
        description: overcharged_amount over billed_amount.
      - name: currency
        data_type: varchar
        description: The currency of the amounts.

  - name: fct_vendor_comparisons
    description: >
      One row per vendor, other vendor and destination, with what the vendor's last 31 days of answered outbound calls
      would have cost on the other's deck and terms in force at the time. A busy day is priced from a weighted sample.
    data_tests:
      - grain: {arguments: {columns: [vendor, other_vendor, destination]}}
    columns:
      - name: vendor
        data_type: varchar
        description: Who carried the calls.
      - name: other_vendor
        data_type: varchar
        description: Whose deck they are priced on.
      - name: destination
        data_type: varchar
        description: Where the called number is. See dim_destinations.
      - name: first_date
        data_type: date
        description: The first UTC day compared.
      - name: last_date
        data_type: date
        description: The last UTC day compared.
      - name: calls
        data_type: bigint
        description: The answered calls with a talk time.
      - name: priced_calls
        data_type: bigint
        description: Those that both decks have a rate for. Both amounts cover only these.
      - name: priced_share
        data_type: double
        description: priced_calls over calls.
      - name: own_amount
        data_type: decimal(38, 8)
        description: Their price on the vendor's own deck, from our talk time.
      - name: currency
        data_type: varchar
        description: The currency of own_amount and saving.
      - name: other_amount
        data_type: decimal(38, 8)
        description: Their price on the other vendor's deck.
      - name: other_currency
        data_type: varchar
        description: The currency of other_amount.
      - name: saving
        data_type: decimal(38, 8)
        description: own_amount less other_amount. Null where the currencies differ.
      - name: is_estimated
        data_type: boolean
        description: Whether the figures come from a sample.
      - name: has_terms
        data_type: boolean
        description: Whether the other vendor's increments and decimals are stated. If not, other_amount errs low.
