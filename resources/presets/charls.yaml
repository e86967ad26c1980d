# CHARLS 2011 and 2015, with deaths to 2018. Written from other researchers' public scripts; it has not met
# the real files. `path` is the Harmonized CHARLS file, and a study adds the paths of the two blood files.
label: CHARLS
population: charls
join:
  # The 2011 files have an id one character shorter, which the harmonized file keeps as ID_w1.
  blood_2011: {id: ID, matches: ID_w1}
  blood_2015: {id: ID}
columns:
  id: ID
  age: r1agey
  sex: {column: ragender, male: 1, female: 2}
  died: {column: [r2iwstat, r3iwstat, r4iwstat], present: [5, 6], missing: 9}
  follow_up:
    start: {column: r1iwy, month: r1iwm}
    death: {column: radyear, month: radmonth}
    last_seen:
      - {column: r1iwy, month: r1iwm}
      - {column: r2iwy, month: r2iwm}
      - {column: r3iwy, month: r3iwm}
      - {column: r4iwy, month: r4iwm}
    censor_date: 2018-12-31
    undated_deaths: midpoint
  creatinine: {column: newcrea, unit: mg/dL}
  glucose: {column: newglu, unit: mg/dL}
  crp: {column: newcrp, unit: mg/L}
  frailty:
    hypertension: r1hibpe
    diabetes: r1diabe
    cancer: r1cancre
    lung_disease: r1lunge
    heart_disease: r1hearte
    stroke: r1stroke
    psychiatric: r1psyche
    arthritis: r1arthre
    dyslipidaemia: r1dyslipe
    liver_disease: r1livere
    kidney_disease: r1kidneye
    digestive_disease: r1digeste
    asthma: r1asthmae
    memory_disease: r1memrye
    dressing: r1dressa
    bathing: r1batha
    eating: r1eata
    bed: r1beda
    toilet: r1toilta
    continence: r1urina
    money: r1moneya
    medicines: r1medsa
    shopping: r1shopa
    meals: r1mealsa
    housework: r1housewka
    walking: r1walk100a
    chair: r1chaira
    stairs: r1climsa
    stooping: r1stoopa
    lifting: r1lifta
    coin: r1dimea
    reaching: r1armsa
    poor_health: {column: r1shlta|r1shlt, present: [4, 5]}
waves:
  - age: r3agey
    follow_up: {start: {column: r3iwy, month: r3iwm}}
    creatinine: {column: bl_crea, unit: mg/dL}
    glucose: {column: bl_glu, unit: mg/dL}
    crp: {column: bl_crp, unit: mg/L}
    frailty:
      hypertension: r3hibpe
      diabetes: r3diabe
      cancer: r3cancre
      lung_disease: r3lunge
      heart_disease: r3hearte
      stroke: r3stroke
      psychiatric: r3psyche
      arthritis: r3arthre
      dyslipidaemia: r3dyslipe
      liver_disease: r3livere
      kidney_disease: r3kidneye
      digestive_disease: r3digeste
      asthma: r3asthmae
      memory_disease: r3memrye
      dressing: r3dressa
      bathing: r3batha
      eating: r3eata
      bed: r3beda
      toilet: r3toilta
      continence: r3urina
      money: r3moneya
      medicines: r3medsa
      shopping: r3shopa
      meals: r3mealsa
      housework: r3housewka
      walking: r3walk100a
      chair: r3chaira
      stairs: r3climsa
      stooping: r3stoopa
      lifting: r3lifta
      coin: r3dimea
      reaching: r3armsa
      poor_health: {column: r3shlta|r3shlt, present: [4, 5]}
visits: {baseline: 1}
