models:
  - name: int_rentals
    description: One row per invoice, number and period of rent, with how our inventory shows the number then.
    data_tests:
      - grain: {arguments: {columns: [rental_key]}}

  - name: int_line_bases
    description: >
      One row per invoice line in the contract's currency. Its `basis` says what it is checked against: the price_list,
      the deck, the CDRs (records), a tax, one number's rent, the inventory as a whole, or whether we held the number
      (holding).
    data_tests:
      - grain: {arguments: {columns: [line_key]}}

  - name: int_call_classes
    description: >
      One row per class of calls, which is a vendor, direction, destination and jurisdiction, with the words that name
      it.
    data_tests:
      - grain: {arguments: {columns: [class_key]}}

  - name: int_line_charges
    description: >
      One row per invoice line, with the charge that it is part of. A charge is one thing for one period. The fees that
      CDRs list are one more row.
    data_tests:
      - grain: {arguments: {columns: [line_key, charge_key]}}

  - name: int_charge_classes
    description: One row per charge for calls with no CDRs, with the classes of calls that it bills.
    data_tests:
      - grain: {arguments: {columns: [charge_key]}}
