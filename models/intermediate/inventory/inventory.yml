models:
  - name: int_numbers_held
    description: >
      One row per number and spell for which an account held it with a vendor. Both dates are inclusive, and null
      leaves that end open. Spells of one number overlap where the inventory contradicts itself.
      number_e164 is null for a short code.
    data_tests:
      - grain: {arguments: {columns: [number, vendor, account, held_from]}}
