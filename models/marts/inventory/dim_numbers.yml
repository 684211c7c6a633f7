models:
  - name: dim_numbers
    description: One row per number in the inventory, with its latest holder. fct_number_holdings has the earlier ones.
    data_tests:
      - grain: {arguments: {columns: [number]}}
    columns:
      - name: number
        data_type: varchar
        description: Our number in E.164, or a short code as written.
      - name: vendor
        data_type: varchar
        description: The vendor that rents the number to us. Null if the inventory names no known vendor.
      - name: account
        data_type: varchar
        description: The account to which the number is assigned.
      - name: held_from
        data_type: date
        description: >-
          The first day on which the account had the number with this vendor. Null if the inventory gives no date.
      - name: held_until
        data_type: date
        description: >-
          The last day on which the account had the number with this vendor. Null if the account still has the number.
      - name: monthly_rent
        data_type: decimal(18, 8)
        description: The monthly rent of the number, by our inventory.
      - name: currency
        data_type: varchar
        description: The currency of the vendor's contract.
      - name: file
        data_type: varchar
        description: The latest inventory file that gives this row.
      - name: line
        data_type: integer
        description: The line number in the inventory file.
