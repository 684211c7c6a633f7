models:
  - name: int_count_costs
    description: One row per count, with its cost by the contract and the most that is tolerated.
    data_tests:
      - grain: {arguments: {columns: [count_key]}}

  - name: int_line_quantities
    description: >
      One row per line that is a quantity times a price, with its quantity in the contract's unit, beside our count.
    data_tests:
      - grain: {arguments: {columns: [line_key, charge_key]}}

  - name: int_line_allowances
    description: One row per such line, with what its stated quantity costs by the contract.
    data_tests:
      - grain: {arguments: {columns: [line_key, charge_key]}}

  - name: int_tax_bases
    description: One row per invoice and stated tax, with the amount that is taxed and the tax that is due.
    data_tests:
      - grain: {arguments: {columns: [vendor, invoice_id, tax_name]}}
