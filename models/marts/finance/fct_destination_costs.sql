{{ with_costs(ref('int_destination_days'), ref('int_unclaimed_costs'), ref('int_cycle_cost_rows')) }}
