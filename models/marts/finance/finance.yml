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
        description: The vendor that carried the calls. Null if the trunk belongs to no known vendor.
      - name: call_date
        data_type: date
        description: The UTC day.
      - name: billing_cycle
        data_type: date
        description: The first day of the vendor's cycle. One UTC day can be in two cycles.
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
        description: The talk time of the answered calls, by our log.
      - name: billed_seconds
        data_type: bigint
        description: The seconds that the vendor billed.
      - name: billed_amount
        data_type: decimal(38, 8)
        description: The total charge of the CDRs. Null if the CDRs give no charges.
      - name: expected_amount
        data_type: decimal(38, 8)
        description: >-
          The contract price of the calls, including our calls that have no CDR, as in fct_call_reconciliation.
      - name: unbilled_amount
        data_type: decimal(38, 8)
        description: The part of expected_amount that is for our answered calls with no CDR.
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
        description: The vendor that carried the calls. Null if the trunk belongs to no known vendor.
      - name: call_date
        data_type: date
        description: The UTC day.
        data_tests:
          - not_null
          - relationships: {arguments: {to: ref('dim_dates'), field: calendar_date}}
      - name: billing_cycle
        data_type: date
        description: The first day of the vendor's cycle. One UTC day can be in two cycles.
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
        description: The talk time of the answered calls, by our log.
      - name: billed_seconds
        data_type: bigint
        description: The seconds that the vendor billed.
      - name: billed_amount
        data_type: decimal(38, 8)
        description: The total charge of the CDRs. Null if the CDRs give no charges.
      - name: expected_amount
        data_type: decimal(38, 8)
        description: >-
          The contract price of the calls, including our calls that have no CDR, as in fct_call_reconciliation.
      - name: unbilled_amount
        data_type: decimal(38, 8)
        description: The part of expected_amount that is for our answered calls with no CDR.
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
        description: The vendor that carried the calls.
      - name: billing_cycle
        data_type: date
        description: The first day of the vendor's cycle.
      - name: list_amount
        data_type: decimal(38, 8)
        description: The price of our calls at the deck's rates. A CDR with no rate counts at its own charge.
      - name: bundle_amount
        data_type: decimal(38, 8)
        description: The discount that bundles give.
      - name: tier_amount
        data_type: decimal(38, 8)
        description: The discount that volume tiers give.
      - name: shortfall_amount
        data_type: decimal(38, 8)
        description: The amount by which the cost after discounts is below the commitment.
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
        description: The vendor that carried the calls.
      - name: billing_cycle
        data_type: date
        description: The first day of the vendor's cycle.
      - name: uninvoiced_records
        data_type: bigint
        description: The vendor's CDRs that belong to no loaded invoice.
      - name: uninvoiced_amount
        data_type: decimal(38, 8)
        description: >-
          The charges of the CDRs that belong to no loaded invoice. If the CDRs give no charges, their contract price.
      - name: uninvoiced_expected_amount
        data_type: decimal(38, 8)
        description: The contract price of the CDRs that belong to no loaded invoice.
      - name: unlisted_calls
        data_type: bigint
        description: Our answered calls that have no CDR, and that no loaded invoice appears to bill.
      - name: unlisted_amount
        data_type: decimal(38, 8)
        description: The contract price of unlisted_calls. A call with no rate in the deck adds nothing.
      - name: presumed_invoiced_amount
        data_type: decimal(38, 8)
        description: >-
          The price of our calls that have no CDR, in the period of an invoice whose CDRs are incomplete. The invoice
          probably bills these calls, so they are not accrued.
      - name: discount_amount
        data_type: decimal(38, 8)
        description: >-
          The discount from bundles and volume tiers on the uninvoiced calls, if their CDRs do not already include it.
      - name: shortfall_amount
        data_type: decimal(38, 8)
        description: >-
          The amount by which the cycle's calls so far are below the commitment. It is accrued until the whole cycle is
          invoiced.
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
        description: The vendor that carried the calls.
      - name: billing_cycle
        data_type: date
        description: The first day of the vendor's cycle.
      - name: own_calls
        data_type: bigint
        description: Our outbound calls, answered or not.
      - name: answered_calls
        data_type: bigint
        description: Our outbound calls that were answered.
      - name: answer_ratio
        data_type: double
        description: >-
          answered_calls divided by own_calls, known as ASR. It is 1 for a log that lists only answered calls.
      - name: mean_duration_seconds
        data_type: double
        description: The mean talk time of the answered calls, known as ACD.
      - name: vendor_records
        data_type: bigint
        description: The number of the vendor's CDRs.
      - name: match_rate
        data_type: double
        description: The share of CDRs that are matched with a call of ours.
      - name: wrong_records
        data_type: bigint
        description: The number of CDRs with a claimable error.
      - name: error_rate
        data_type: double
        description: wrong_records divided by vendor_records.
      - name: billed_amount
        data_type: decimal(38, 8)
        description: The total charge of the CDRs.
      - name: overcharged_amount
        data_type: decimal(38, 8)
        description: The total of the claimable errors on CDRs. Errors on invoice lines are not counted.
      - name: overcharged_share
        data_type: double
        description: overcharged_amount divided by billed_amount.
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
        description: The vendor that carried the calls.
      - name: other_vendor
        data_type: varchar
        description: The vendor whose deck is used for the comparison.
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
        description: The calls for which both decks have a rate. own_amount and other_amount cover only these calls.
      - name: priced_share
        data_type: double
        description: priced_calls divided by calls.
      - name: own_amount
        data_type: decimal(38, 8)
        description: The price of priced_calls on the deck of the vendor that carried them, from our talk time.
      - name: currency
        data_type: varchar
        description: The currency of own_amount and saving.
      - name: other_amount
        data_type: decimal(38, 8)
        description: The price of priced_calls on the other vendor's deck.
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
        description: True if the other vendor's increments and decimals are stated. If not, other_amount may be too low.
