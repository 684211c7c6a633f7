unit_tests:
  - name: the_latest_decision_stands_and_can_be_undone
    model: stg_claim_decisions
    given:
      - input: source('ledger', 'claim_decisions')
        rows:
          - {decision_id: 1, decision: released}
          - {decision_id: 2, decision: dismissed}
          - {decision_id: 3, decision: undone}
          - {decision_id: 4, decision: released}
      - input: source('ledger', 'decided_claims')
        format: csv
        rows: |
          decision_id,error_id,amount
          1,a,1.5
          1,b,2
          1,c,3
          2,b,2.25
          3,c,3
          3,sent_and_undone,1
          4,answered,4
      - {input: "source('ledger', 'answered_types')", rows: [{decision_id: 4, doubt_type: gap}]}
      - {input: "source('ledger', 'decided_days')", rows: []}
      - input: source('ledger', 'carried_claims')
        rows:
          - {decision_id: 0, decision: released, error_id: sent_twice, amount: "1"}
          - {decision_id: 0, decision: released, error_id: sent_twice, amount: "2"}
          - {decision_id: 0, decision: released, error_id: sent_and_undone, amount: "1"}
      - input: ref('doubt_types')
        rows:
          - {doubt_type: gap, premise: logs, asks_for_proof: false}
          - {doubt_type: logs, premise: logs, asks_for_proof: true}
          - {doubt_type: prices, premise: prices, asks_for_proof: true}
    expect:
      rows:
        - {error_id: a, decided_amount: 1.5, answered_types: null}
        - {error_id: b, decided_amount: 2.25, answered_types: null}
        - {error_id: answered, decided_amount: 4, answered_types: "['gap', 'logs']"}
        - {error_id: sent_twice, decided_amount: 3, answered_types: "['gap', 'logs', 'prices']"}

  - name: a_claim_is_accepted_for_what_they_state_and_never_for_more
    model: stg_dispute_claims
    given:
      - input: source('ledger', 'disputes')
        rows: [{vendor: v, dispute_id: D1, claimed_amount: "40"}]
      - input: source('ledger', 'dispute_claims')
        format: csv
        rows: |
          vendor,dispute_id,error_id,amount
          v,D1,whole,5
          v,D1,rounded_down,1.0349
          v,D1,rounded_up,1.0351
          v,D1,a_cent_short,1.04
          v,D1,finely_short,1.0349
          v,D1,part,1.0349
          v,D1,denied,5
          v,D1,blank,5
          v,D1,relented,5
          v,D1,reneged,5
      - input: source('ledger', 'dispute_events')
        format: csv
        rows: |
          event_id,vendor,dispute_id,state,due_on
          1,v,D1,sent,
          2,v,D1,answered,2026-05-01
          3,v,D1,answered,2026-06-01
      - input: source('ledger', 'answered_claims')
        format: csv
        rows: |
          event_id,error_id,decision,amount,reason
          2,whole,accepted,,Sorry
          2,rounded_down,accepted,1.03,
          2,rounded_up,accepted,1.04,
          2,a_cent_short,accepted,1.03,
          2,finely_short,accepted,1.031,
          2,part,partial,1.03,Rounded
          2,denied,denied,,Answered
          2,relented,denied,,Answered
          2,reneged,accepted,,
          3,whole,accepted,,
          3,relented,partial,2,Some was
          3,reneged,denied,,Too late
      - {input: "source('ledger', 'escalated_claims')", rows: []}
    expect:
      format: csv
      rows: |
        claim_id,answer,accepted_amount,denied_amount,overturned_amount,denial_reason,due_on
        whole,accepted,5,0,0,,2026-05-01
        rounded_down,accepted,1.0349,0,0,,2026-05-01
        rounded_up,accepted,1.0351,0,0,,2026-05-01
        a_cent_short,part_accepted,1.03,0.01,0,,2026-05-01
        finely_short,part_accepted,1.031,0.0039,0,,2026-05-01
        part,part_accepted,1.03,0.0049,0,Rounded,2026-05-01
        denied,denied,0,5,0,Answered,
        blank,unanswered,0,0,0,,
        relented,part_accepted,2,3,2,Some was,2026-06-01
        reneged,denied,0,5,0,Too late,2026-05-01

  - name: an_escalation_reopens_what_it_restates_and_its_answer_adds_to_the_first
    model: stg_dispute_claims
    given:
      - input: source('ledger', 'disputes')
        format: csv
        rows: |
          vendor,dispute_id,claimed_amount
          v,D1,60
          v,D2,20
          v,D3,10
      - input: source('ledger', 'dispute_claims')
        format: csv
        rows: |
          vendor,dispute_id,error_id,amount
          v,D1,waiting,10
          v,D1,shrunk,10
          v,D1,won,10
          v,D1,won_more,10
          v,D1,lost,10
          v,D1,relented,10
          v,D2,kept,10
          v,D2,rejected,10
          v,D3,in_a_total,10
      - input: source('ledger', 'dispute_events')
        format: csv
        rows: |
          event_id,vendor,dispute_id,state,escalation_id,amount,reason
          1,v,D1,answered,,,
          2,v,D1,escalated,D1-E1,,
          3,v,D1,answered,D1-E1,,
          4,v,D1,answered,,,
          5,v,D2,answered,,,
          6,v,D2,escalated,D2-E1,,
          7,v,D2,rejected,D2-E1,,Final
          8,v,D3,accepted,,6,
      - input: source('ledger', 'escalated_claims')
        format: csv
        rows: |
          event_id,error_id,accepted_amount,amount
          2,waiting,4,6
          2,shrunk,0,7
          2,won,4,6
          2,won_more,4,6
          2,lost,4,6
          2,relented,0,10
          6,rejected,4,6
      - input: source('ledger', 'answered_claims')
        format: csv
        rows: |
          event_id,error_id,decision,amount,reason
          1,waiting,partial,4,First
          1,shrunk,denied,,First
          1,won,partial,4,First
          1,won_more,partial,4,First
          1,lost,partial,4,First
          1,relented,denied,,First
          3,won,accepted,,
          3,won_more,partial,1,Second
          3,lost,denied,,Second
          4,waiting,partial,4,Sent again
          4,won,partial,4,Sent again
          4,relented,accepted,,
          5,kept,accepted,,
          5,rejected,partial,4,First
    expect:
      format: csv
      rows: |
        claim_id,answer,accepted_amount,denied_amount,escalated_amount,overturned_amount,denial_reason
        waiting,escalated,4,0,6,0,First
        shrunk,escalated,0,3,7,0,First
        won,accepted,10,0,0,6,First
        won_more,part_accepted,5,5,0,1,Second
        lost,part_accepted,4,6,0,0,Second
        relented,accepted,10,0,0,10,First
        kept,accepted,10,0,0,0,
        rejected,part_accepted,4,6,0,0,Final
        in_a_total,lump_sum,0,0,0,0,

  - name: the_vendors_latest_answer_stands
    model: stg_sent_disputes
    given:
      - input: source('ledger', 'disputes')
        format: csv
        rows: |
          vendor,dispute_id,claimed_amount
          v,unanswered,10
          v,relented,10
          v,reneged,10
          v,rounded_up,9.996
          v,begun,10
          v,itemised,10
          v,escalated,10
          v,lost,10
      - input: source('ledger', 'dispute_events')
        format: csv
        rows: |
          event_id,vendor,dispute_id,state,amount,due_on,escalation_id
          1,v,unanswered,sent,10,,
          2,v,relented,rejected,,,
          3,v,relented,accepted,8,2026-05-01,
          4,v,relented,credited,5,,
          5,v,relented,credited,3,,
          6,v,reneged,accepted,10,2026-05-01,
          7,v,reneged,rejected,,,
          8,v,rounded_up,accepted,10,2026-05-01,
          9,v,begun,answered,,2026-05-01,
          10,v,itemised,accepted,8,2026-05-01,
          11,v,itemised,answered,,2026-06-01,
          12,v,escalated,escalated,6,,E1
          13,v,lost,rejected,,,E1
      - input: ref('stg_dispute_claims')
        format: csv
        rows: |
          vendor,dispute_id,accepted_amount,denied_amount,escalated_amount,due_on
          v,begun,0,3,0,
          v,itemised,7,0,0,2026-06-01
          v,itemised,0,3,0,2026-07-01
          v,escalated,4,0,6,2026-05-01
          v,lost,4,6,0,2026-05-01
    expect:
      format: csv
      rows: |
        dispute_id,state,agreed_amount,denied_amount,recorded_credit,credit_due_on
        unanswered,sent,,0,0,
        relented,accepted,8,2,3,2026-05-01
        reneged,rejected,0,10,0,
        rounded_up,accepted,9.996,0,0,2026-05-01
        begun,part_answered,0,3,0,
        itemised,accepted,7,3,0,2026-06-01
        escalated,escalated,4,0,0,2026-05-01
        lost,accepted,4,6,0,2026-05-01
