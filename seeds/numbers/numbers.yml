# scripts/refresh_number_seeds.py writes these CSV files. Change the script, not the files.
seeds:
  - name: dialling_codes
    description: One row per international dialling code, derived from libphonenumber.
    config:
      column_types: {dialling_code: integer, national_lengths: varchar, drops_leading_zero: boolean}
    columns:
      - name: dialling_code
        description: The digits after the plus, such as 44.
        data_tests: [unique, not_null]
      - name: national_lengths
        description: How many digits may follow the code, separated by spaces.
      - name: drops_leading_zero
        description: Whether a zero after the code is a trunk prefix left in by mistake. In Italy it belongs there.

  - name: dialling_plans
    description: One row per country, saying how numbers are dialled there. Derived from libphonenumber.
    config:
      column_types:
        country: varchar
        dialling_code: integer
        trunk_prefix: varchar
        international_prefixes: varchar
        usual_shapes: varchar
        has_open_lengths: boolean
    columns:
      - name: country
        description: ISO 3166 code.
        data_tests: [unique, not_null]
      - name: dialling_code
        description: The country's dialling code.
      - name: trunk_prefix
        description: What is dialled before a national number, if anything.
      - name: international_prefixes
        description: Its ways to dial abroad other than 00 and 011, longest first, separated by spaces.
      - name: usual_shapes
        description: The first digit and length of its ordinary numbers; `7:10` is ten digits from a 7.
      - name: has_open_lengths
        description: Whether numbers come in so many lengths that only the trunk prefix marks one as national.

  - name: nanp_area_codes
    description: One row per assigned area code of the North American Numbering Plan, derived from NANPA's report.
    config:
      column_types: {area_code: integer, country: varchar, state: varchar, is_toll_free: boolean}
    columns:
      - name: area_code
        description: The three digits after +1.
        data_tests: [unique, not_null]
      - name: country
        description: ISO 3166 code. US for codes that the whole plan shares, such as 800.
      - name: state
        description: Postal code of the US state or territory; null elsewhere and for non-geographic codes.
      - name: is_toll_free
        description: Whether the called party pays.

  - name: number_prefixes
    description: >
      One row per prefix. A number takes the tags of the longest prefix that it begins with.
      Derived from libphonenumber and NANPA's report.
    config:
      column_types: {prefix: varchar, dialling_code: integer, country: varchar, destination: varchar, number_type: varchar}
    columns:
      - name: prefix
        description: The first one to seven E.164 digits.
        data_tests: [unique, not_null]
      - name: dialling_code
        description: The dialling code that the prefix begins with.
      - name: country
        description: ISO 3166 code; null for global services and unassigned North American area codes.
      - name: destination
        description: A readable name, such as `United Kingdom mobile`.
      - name: number_type
        description: >
          fixed, mobile, fixed_or_mobile, toll_free, premium, shared_cost, personal, satellite,
          international_network or other.
