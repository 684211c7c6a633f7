models:
  - name: stg_vendors
    description: One row per vendor in the settings.
    data_tests:
      - grain: {arguments: {columns: [vendor]}}

  - name: stg_terms
    description: One row per vendor and period of unchanged terms. A term that nobody stated is null.
    data_tests:
      - grain: {arguments: {columns: [vendor, starts_on]}}

  - name: stg_rates
    description: One row per prefix on a line of a rate deck, with a rate for every jurisdiction and its dates in UTC.
    data_tests:
      - grain: {arguments: {columns: [rate_key]}}

  - name: stg_invoice_lines
    description: One row per invoice line, with credits negative. Lines that a later file states again are marked.
    data_tests:
      - grain: {arguments: {columns: [line_key]}}

  - name: stg_invoice_terms
    description: One row per vendor and period of unchanged invoice terms. A term that nobody stated is null.
    data_tests:
      - grain: {arguments: {columns: [vendor, starts_on]}}
