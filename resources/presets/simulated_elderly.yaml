# The simulator's elderly cohort, with a row for each wave.
columns:
  id: id
  age: age
  sex: sex
  follow_up: {column: days, unit: days}
  died: died
  cause: icd10
  visit: wave
  creatinine: {column: creatinine, unit: mg/dL}
  glucose: {column: glucose, unit: mg/dL}
  crp: {column: crp, unit: mg/L}
  frailty:
    item_1: item_1
    item_2: item_2
    item_3: item_3
    item_4: item_4
    item_5: item_5
    item_6: item_6
    item_7: item_7
    item_8: item_8
    item_9: item_9
    item_10: item_10
    item_11: item_11
    item_12: item_12
    item_13: item_13
    item_14: item_14
    item_15: item_15
    item_16: item_16
    item_17: item_17
    item_18: item_18
    item_19: item_19
    item_20: item_20
