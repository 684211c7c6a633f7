models:
  - name: stg_line_wordings
    description: >
      One row per text that describes an invoice line, with the meanings of its words and the line type that they
      suggest. The text is_plain if every word in it belongs to that type.
    data_tests:
      - grain: {arguments: {columns: [wording]}}

  - name: stg_line_types
    description: One row per invoice line, with its type, and whether the type is a guess.
    data_tests:
      - grain: {arguments: {columns: [line_key]}}
