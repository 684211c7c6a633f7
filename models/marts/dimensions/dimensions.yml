models:
  - name: dim_vendors
    description: One row per vendor in the settings, with its latest terms.
    data_tests:
      - grain: {arguments: {columns: [vendor]}}
    columns:
      - name: vendor
        data_type: varchar
        description: The vendor's name in the settings. Joins to the vendor column of every mart.
      - name: currency
        data_type: varchar
        description: The currency of the vendor's decks and invoices.
      - name: timezone
        data_type: varchar
        description: The time zone in which the vendor's cycles and deck dates begin.
      - name: cycle_start_day
        data_type: integer
        description: The day of the month on which a cycle begins.
      - name: increments
        data_type: varchar
        description: The first and next increment in seconds, such as 30/6. Null where nobody stated them.
      - name: decimals
        data_type: integer
        description: The decimal places of a call's charge.
      - name: rounding
        data_type: varchar
        description: How a call's charge is rounded.
      - name: dispute_days
        data_type: integer
        description: The number of days after an invoice's date in which the invoice can be disputed.
      - name: dispute_minimum
        data_type: decimal(18, 8)
        description: The least amount worth a dispute. 0 if the minimum is a percentage.
      - name: first_call_date
        data_type: date
        description: The first UTC day with a call or CDR of this vendor.
      - name: last_call_date
        data_type: date
        description: The last UTC day with a call or CDR of this vendor.
      - name: dispute_minimum_percent
        data_type: decimal(7, 4)
        description: The least claim worth a dispute, as a percentage of the invoice. Null if the minimum is an amount.

  - name: dim_currencies
    description: >
      One row per currency that can be converted to the company's own. To add up amounts in several currencies,
      join on currency and multiply by rate. No claim uses these rates.
    data_tests:
      - grain: {arguments: {columns: [currency]}}
    columns:
      - name: currency
        data_type: varchar
        description: The currency to convert from.
      - name: company_currency
        data_type: varchar
        description: >-
          The company's currency: the setting `currency`, or else the currency that most vendors use.
      - name: rate
        data_type: decimal(18, 10)
        description: What one unit of currency is worth in company_currency.
      - name: stated_for_vendor
        data_type: varchar
        description: The vendor whose contract gives the rate. Null if the company's own exchange_rates give it.

  - name: dim_destinations
    description: One row per destination, the same for every vendor whatever its deck calls it.
    data_tests:
      - grain: {arguments: {columns: [destination]}}
    columns:
      - name: destination
        data_type: varchar
        description: A country and kind of number. Extensions, short codes and impossible numbers are Other numbers.
      - name: dialling_code
        data_type: integer
        description: The international dialling code.
      - name: country
        data_type: varchar
        description: The ISO 3166 code. Null for global services.
      - name: number_type
        data_type: varchar
        description: fixed, mobile, fixed_or_mobile, toll_free, premium, satellite and so on.

  - name: dim_dates
    description: One row per day of the years that the calls and invoices span.
    data_tests:
      - grain: {arguments: {columns: [calendar_date]}}
    columns:
      - name: calendar_date
        data_type: date
        description: The day. Any mart's date can refer to it.
      - name: year_number
        data_type: integer
        description: The calendar year.
      - name: quarter_number
        data_type: integer
        description: The quarter, from 1 to 4.
      - name: month_number
        data_type: integer
        description: The month, from 1 to 12.
      - name: month_name
        data_type: varchar
        description: The month in English.
      - name: month_start
        data_type: date
        description: The first day of the month.
      - name: week_start
        data_type: date
        description: The Monday of the week.
      - name: weekday_number
        data_type: integer
        description: From 1 for Monday to 7 for Sunday.
      - name: weekday_name
        data_type: varchar
        description: The day of the week in English.
      - name: is_weekend
        data_type: boolean
        description: Whether it is a Saturday or Sunday.
