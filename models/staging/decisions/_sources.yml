sources:
  - name: ledger
    tables:
      - {name: answered_types, description: One row per decision and kind of doubt that it answered on its claims.}
      - {name: carried_claims, description: One row per claim that was answered or sent before claims needed proof.}
