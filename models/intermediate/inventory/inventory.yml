models:
  - name: int_numbers_held
    description: >
      One row per number and spell for which an account held it with a vendor. Both dates are inclusive, and null
      leaves that end open. Spells of one number overlap where the inventory contradicts itself.
      number_e164 is null for a short code. is_dropped marks an open spell that a later snapshot leaves out.
    data_tests:
      - grain: {arguments: {columns: [number, vendor, account, held_from]}}

  - name: int_daily_numbers
    description: >
      One row per vendor, day and number on our side of a call, which is the caller of an outbound call and the
      callee of an inbound one.
    data_tests:
      - grain:
          arguments: {columns: [vendor, day, vendor_date, number_e164]}
          # It has millions of rows a day, so a sample of the new ones is checked.
          config: {where: "is_rebuilt and number_e164 % 64 = 0"}

  - name: int_number_traffic
    description: One row per number in the inventory that has had a call.
    data_tests:
      - grain: {arguments: {columns: [number_e164]}}

  - name: int_rent_gaps
    description: One row per number, vendor and way in which the rental lines differ from the inventory.
    data_tests:
      - grain: {arguments: {columns: [number, vendor, gap_type]}}
