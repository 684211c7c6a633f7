seeds:
  - name: call_statuses
    description: One row per call status that says whether the call was answered, in lower case with spaces.
    config: {column_types: {status: varchar, outcome: varchar}}
    data_tests:
      - grain: {arguments: {columns: [status]}}

  - name: common_increments
    description: One row per pair of billing increments that vendors commonly use.
    config: {column_types: {first_s: integer, next_s: integer}}
    data_tests:
      - grain: {arguments: {columns: [first_s, next_s]}}

  - name: error_types
    description: >
      One row per error type and subtype, with its name and explanation. `practice` completes a finding's
      "Calls to +1305 ...", and is empty where the error is on an invoice line or its type's wording serves.
    data_tests:
      - grain: {arguments: {columns: [error_type, error_subtype]}}

  - name: doubt_types
    description: >
      One row per kind of doubt that holds a claim. A claim in several is shown under the lowest `rank`.
      Where `answer_lasts`, a person's answer stands for later claims in the same doubt. A doubt with no `step` follows
      other claims, and asks nothing. A doubt that `is_about_a_log` is one question for all vendors. One that
      `asks_for_proof` is also settled by an answer to another doubt with the same `premise`. A question gives
      the command to release its claims only if it `offers_release`.
    config:
      column_types:
        {rank: integer, answer_lasts: boolean, is_about_a_log: boolean, asks_for_proof: boolean, offers_release: boolean}
    data_tests:
      - grain: {arguments: {columns: [doubt_type]}}

  - name: line_words
    description: >
      One row per word or pair of words in an invoice line, and its meaning, such as tax, a total or inbound calls.
      Words are in lower case, without accents. A `filler` does not say where calls went. A `beside_` word may stand
      beside the words of a type without making the type a guess, as "sales" does in "Sales tax".
    data_tests:
      - grain: {arguments: {columns: [meaning, words]}}

  - name: short_codes
    description: >
      One row per short code that a deck may price, with the dialling code where it is one. With none, it is one
      anywhere, since no international number begins so.
    config: {column_types: {code: varchar, dialling_code: integer, is_emergency: boolean}}
    data_tests:
      - grain: {arguments: {columns: [code]}}
