seeds:
  - name: group_kinds
    description: >
      One row per kind of group in which patterns are looked for. Of two kinds that describe the same calls, the lower
      `rank` is named. `must_agree_on` is the difference for which a control needs the call's group of this kind to
      agree. The reasons say how an honest vendor comes to show such a pattern.
    config: {column_types: {rank: integer, is_only_time: boolean}}
    data_tests:
      - grain: {arguments: {columns: [kind]}}
