models:
  - name: int_prefix_places
    description: >
      One row per first four digits of a number, with its destination and its zone (home, premium or a country).
    data_tests:
      - grain: {arguments: {columns: [first_digits]}}

  - name: int_numbers_held
    description: >
      One row per number and spell for which an account held it with a vendor. Both dates are inclusive, and null
      leaves that end open. Spells of one number overlap where the inventory contradicts itself.
      number_e164 is null for a short code. is_dropped marks an open spell that a later snapshot leaves out.
    data_tests:
      - grain: {arguments: {columns: [number, vendor, account, held_from]}}

  - name: int_destination_prefixes
    description: One row per first four or first seven digits of a number, with its destination. Seven outrank four.
    data_tests:
      - grain: {arguments: {columns: [digits]}}
