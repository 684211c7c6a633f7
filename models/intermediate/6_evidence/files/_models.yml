models:
  - name: int_unordered_files
    description: >
      One row per pair of files that give different figures for a CDR or an invoice, where nothing shows which is newer.
    data_tests:
      - grain: {arguments: {columns: [advice]}}
