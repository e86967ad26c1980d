# The marker dictionary. In names and words, letter case, accents, spaces and punctuation do not matter.
#   unit       the unit that cohorts are converted to (US conventional, with CRP in mg/L)
#   units      other units: value * factor, or value * factor + offset, is in `unit`
#   state      true where laboratories differ, so that the unit must be stated
#   median     where the median of a group of adults can lie
#   usual      where nearly everyone's value lies; one outside it is kept, and flagged
#   possible   where a living person's value can lie; one outside it is never used
#   skewed     curves and comparisons take its logarithm
#   aliases    other names for it
#   short      abbreviations with other meanings too, which are sure only beside one of its units
#   hints      words that make a header worth asking about, and no more
#   beside     words that leave it the same test, besides the `harmless` ones below
#   better     words that mark the better of two tests of it
#   unlike     words and units that make it another test, besides the `other` ones below
#   count      the marker that has the same names, and is a count where this is a percentage
#   bare       where the median must lie if the header does not tell it from its look-alike, `mistaken`
#   apart      its names make a header another test than any other marker, whatever the user states
#   answers    for a question: each code, and its wording. A question has no unit
#   same_as    the key of the column map that gives the same answer
#   nhanes     CDC's variables, the preferred first, each with its unit
#   ukb        UK Biobank's fields, each with its unit
#   loinc      LOINC codes, with a unit only where the code's property leaves one
markers:
  bmi:
    {label: BMI, unit: kg/m2, median: [15, 60], usual: [8, 150], possible: [6, 260], skewed: true,
     aliases: [body mass index, G1E_BMI], beside: [ratio], unlike: [percentile, "%"],
     nhanes: {BMXBMI: kg/m2}, ukb: {21001: kg/m2}, loinc: {39156-5: ~}}
  height:
    {label: Height, unit: cm, units: {m: 100, in: 2.54}, median: [130, 200], usual: [90, 250], possible: [45, 275],
     aliases: [stature, 신장, 신장(5cm단위)], short: [ht], beside: [body, standing], unlike: [sitting, seated, knee],
     nhanes: {BMXHT: cm}, ukb: {50: cm}, loinc: {8302-2: ~}}
  weight:
    {label: Weight, unit: kg, units: {lb: 0.45359237}, state: true, median: [35, 130], usual: [20, 400],
     possible: [2, 650], aliases: [체중, 체중(5kg단위)], short: [wt], beside: [body],
     unlike: [birth, survey, sampling, ideal, loss, gain],
     nhanes: {BMXWT: kg}, ukb: {21002: kg}, loinc: {29463-7: ~, 3141-9: ~}}
  waist:
    {label: Waist, unit: cm, units: {in: 2.54, m: 100, mm: 0.1}, median: [55, 150], usual: [48, 220],
     possible: [30, 310], aliases: [wst, G1E_WSTC, 허리둘레], short: [wc],
     beside: [circumference, circ, girth, at umbilicus by tape measure], unlike: [hip],
     nhanes: {BMXWAIST: cm}, ukb: {48: cm}, loinc: {8280-0: ~}}
  sbp:
    {label: Systolic pressure, unit: mmHg, units: {kPa: 7.50062}, median: [90, 190], usual: [50, 300],
     possible: [30, 370], aliases: [systolic, sys bp, bp sys, G1E_BP_SYS, BP_HIGH, 수축기혈압], short: [sys],
     hints: &reading [bp, blood pressure],
     beside: &pressure [bp, blood pressure, pressure, reading, sitting, seated, resting, mean, average, avg],
     unlike: &elsewhere [ankle, pulmonary, ventricular],
     nhanes: {BPXSY1: mmHg, BPXSY2: mmHg, BPXSY3: mmHg, BPXSY4: mmHg, BPXOSY1: mmHg, BPXOSY2: mmHg, BPXOSY3: mmHg},
     ukb: {4080: mmHg}, loinc: {8480-6: ~}}
  dbp:
    {label: Diastolic pressure, unit: mmHg, units: {kPa: 7.50062}, median: [45, 115], usual: [20, 180],
     possible: [0, 250], aliases: [diastolic, dia bp, bp dia, G1E_BP_DIA, BP_LWST, 이완기혈압], short: [dia], hints: *reading,
     beside: *pressure, unlike: *elsewhere,
     nhanes: {BPXDI1: mmHg, BPXDI2: mmHg, BPXDI3: mmHg, BPXDI4: mmHg, BPXODI1: mmHg, BPXODI2: mmHg, BPXODI3: mmHg},
     ukb: {4079: mmHg}, loinc: {8462-4: ~}}
  pulse:
    {label: Pulse, unit: /min, units: {bpm: 1}, median: [50, 110], usual: [25, 230], possible: [15, 350],
     aliases: [heart rate, pulse rate, heartrte], short: [hr, rhr], beside: [resting, reading, mean, average, avg],
     unlike: [pressure, wave, ox, oximetry, variability, max, maximum, peak, mmHg],
     nhanes: {BPXPLS: /min, BPXOPLS1: /min, BPXOPLS2: /min, BPXOPLS3: /min}, ukb: {102: /min}, loinc: {8867-4: ~}}
  fev1:
    {label: FEV1, unit: L, units: {mL: 0.001}, median: [0.7, 5], usual: [0.1, 9], possible: [0.05, 9.5],
     aliases: [fev, forced expiratory volume in 1 second], unlike: [fvc, "%"],
     nhanes: {SPXNFEV1: mL}, ukb: {3063: L}, loinc: {20150-9: ~}}

  glucose:
    {label: Glucose, unit: mg/dL, units: {mmol/L: 18.016, g/L: 100}, state: true, median: [55, 280],
     usual: [30, 1000], possible: [10, 2700], skewed: true,
     aliases: [glu, gluc, blood sugar, glukose, glucosa, newglu, bl_glu],
     beside: [random, non fasting, not fasting, casual],
     unlike: &challenge
       [ogtt, gtt, tolerance, post dose, postprandial, pp, challenge, load, 1 h, 1 hr, 1 hour, 2 h, 2 hr, 2 hour, 2 hours,
        3 h, 3 hr, 3 hour, two hour, 30 min, 60 min, 120 min, "120", estimated, phosphate],
     nhanes: {LBXSGL: mg/dL, LBDSGLSI: mmol/L}, ukb: {30740: mmol/L},
     loinc: {2345-7: ~, 2339-0: ~, 14749-6: mmol/L, 15074-8: mmol/L}}
  fasting_glucose:
    {label: Fasting glucose, unit: mg/dL, units: {mmol/L: 18.016, g/L: 100}, state: true, median: [55, 280],
     usual: [30, 1000], possible: [10, 2700], skewed: true,
     aliases: [fbs, fpg, fbg, fp glucose, G1E_FBS, BLDS, 공복혈당, 식전혈당], unlike: *challenge,
     nhanes: {LBXGLU: mg/dL, LBDGLUSI: mmol/L, LBXGLUSI: mmol/L}, loinc: {1558-6: ~, 14771-0: mmol/L}}
  hba1c:
    {label: HbA1c, unit: "%", units: {mmol/mol: [0.09148, 2.152]}, state: true, median: [4, 12], usual: [3.3, 20],
     possible: [1.5, 30], skewed: true,
     aliases: [a1c, hgb a1c, hemoglobin a1c, haemoglobin a1c, glycated hemoglobin, glycated haemoglobin,
               glycosylated hemoglobin, glycosylated haemoglobin, glycohemoglobin, glycohaemoglobin, ghb],
     beside: [hemoglobin total, hplc, ngsp, dcct, ifcc, protocol, aligned, standardised],
     nhanes: {LBXGH: "%"}, ukb: {30750: mmol/mol}, loinc: {4548-4: "%", 17856-6: "%", 59261-8: mmol/mol}}
  total_cholesterol:
    {label: Total cholesterol, unit: mg/dL, units: {mmol/L: 38.67, g/L: 100}, state: true, median: [100, 350],
     usual: [40, 1200], possible: [15, 3000],
     aliases: [cholesterol, chol, totchol, tchol, tc, cholesterin, colesterol, TOT_CHOLE, G1E_TOT_CHOL, 총콜레스테롤],
     unlike: &lipid_parts [vldl, idl, remnant, ester, esters, esterified, particle, particles, size, small, medium,
                           large, oxidized, oxidised, lipids, phospholipids, hdl p, ldl p, s hdl c, s ldl c,
                           nmol/L, nm, "%"],
     nhanes: {LBXTC: mg/dL, LBDTCSI: mmol/L, LBXSCH: mg/dL, LBDSCHSI: mmol/L}, ukb: {30690: mmol/L},
     loinc: {2093-3: ~, 14647-2: mmol/L}}
  hdl:
    {label: HDL cholesterol, unit: mg/dL, units: {mmol/L: 38.67, g/L: 100}, state: true, median: [25, 100],
     usual: [5, 250], possible: [3, 350], skewed: true,
     aliases: [hdl c, hdl cholesterol, hdl chol, cholesterol hdl, cholesterol in hdl, high density lipoprotein,
               high density lipoprotein cholesterol, HDL_CHOLE, G1E_HDL, HDL콜레스테롤],
     beside: [direct], unlike: *lipid_parts,
     nhanes: {LBDHDD: mg/dL, LBXHDD: mg/dL, LBDHDL: mg/dL, LBDHDDSI: mmol/L, LBDHDLSI: mmol/L}, ukb: {30760: mmol/L},
     loinc: {2085-9: ~, 14646-4: mmol/L}}
  ldl:
    {label: LDL cholesterol, unit: mg/dL, units: {mmol/L: 38.67, g/L: 100}, state: true, median: [40, 250],
     usual: [9, 800], possible: [1, 1500],
     aliases: [ldl c, ldl cholesterol, ldl chol, cholesterol ldl, cholesterol in ldl, low density lipoprotein,
               low density lipoprotein cholesterol, LDL_CHOLE, G1E_LDL, LDL콜레스테롤],
     beside: [direct, friedewald, nih], unlike: *lipid_parts,
     nhanes: {LBDLDL: mg/dL, LBDLDLSI: mmol/L}, ukb: {30780: mmol/L},
     loinc: {2089-1: ~, 13457-7: ~, 18262-6: ~, 22748-8: mmol/L, 39469-2: mmol/L}}
  triglycerides:
    {label: Triglycerides, unit: mg/dL, units: {mmol/L: 88.57, g/L: 100}, state: true, median: [40, 500],
     usual: [10, 4500], possible: [5, 30000], skewed: true,
     aliases: [tg, trig, trigs, triglyceride, G1E_TG, 트리글리세라이드], unlike: *lipid_parts,
     nhanes: {LBXTR: mg/dL, LBDTRSI: mmol/L, LBXSTR: mg/dL, LBDSTRSI: mmol/L}, ukb: {30870: mmol/L},
     loinc: {2571-8: ~, 14927-8: mmol/L}}

  albumin:
    {label: Albumin, unit: g/dL, units: {g/L: 0.1}, state: true, median: [2.2, 5.5], usual: [1, 7],
     possible: [0.4, 9], aliases: [alb, albumine, albumina],
     beside: [bcg, bcp, bromocresol green, bromocresol purple, dye binding],
     unlike: [micro, glycated, globulin, mg/L, "%"],
     nhanes: {LBXSAL: g/dL, LBDSALSI: g/L}, ukb: {30600: g/L}, loinc: {1751-7: ~, 61151-7: ~, 61152-5: ~}}
  creatinine:
    {label: Creatinine, unit: mg/dL, units: {umol/L: 0.011312217194570135, mmol/L: 11.312217194570135, mg/L: 0.1},
     state: true, median: [0.3, 12], usual: [0.1, 25], possible: [0.05, 40], skewed: true,
     aliases: [creat, crea, cre, scr, kreatinin, creatinina, newcrea, bl_crea, G1E_CRTN, 혈청크레아티닌],
     short: [cr], beside: [enzymatic, jaffe, idms],
     nhanes: {LBXSCR: mg/dL, LBDSCR: mg/dL, LBDSCRSI: umol/L}, ukb: {30700: umol/L},
     loinc: {2160-0: ~, 38483-4: ~, 14682-9: ~}}
  bun:
    {label: Urea nitrogen, unit: mg/dL, units: {mmol/L: 2.801}, state: true, median: [7.5, 30], usual: [1, 250],
     possible: [0.5, 400], skewed: true, aliases: [urea nitrogen, urea n],
     nhanes: {LBXSBU: mg/dL, LBDSBUSI: mmol/L}, loinc: {3094-0: ~, 6299-2: ~, 14937-7: mmol/L}}
  urea:
    {label: Urea, unit: mg/dL, units: {mmol/L: 6.006, g/L: 100}, state: true, median: [16, 65], usual: [2, 540],
     possible: [1, 860], skewed: true, aliases: [harnstoff], short: [ur], ukb: {30670: mmol/L},
     loinc: {3091-6: ~, 22664-7: mmol/L}}
  uric_acid:
    {label: Uric acid, unit: mg/dL, units: {umol/L: 0.016812, mmol/L: 16.812, mg/L: 0.1}, state: true,
     median: [2.5, 11], usual: [0.7, 25], possible: [0.05, 60], aliases: [urate, uric, uap], short: [ua],
     unlike: [crystals], nhanes: {LBXSUA: mg/dL, LBDSUASI: umol/L}, ukb: {30880: umol/L},
     loinc: {3084-1: ~, 14933-6: ~}}
  bilirubin:
    {label: Bilirubin, unit: mg/dL, units: {umol/L: 0.058467, mg/L: 0.1}, state: true, median: [0.2, 3],
     usual: [0.05, 40], possible: [0, 90], skewed: true, aliases: [bili, bilirub, t bil, t bili, t bilirubin, ttbl],
     unlike: [direct, indirect, conjugated, unconjugated, conj, unconj, glucuronidated, dir, d bili, d bilirubin,
              neonatal],
     nhanes: {LBXSTB: mg/dL, LBDSTB: mg/dL, LBDSTBSI: umol/L}, ukb: {30840: umol/L},
     loinc: {1975-2: ~, 14631-6: umol/L}}
  crp:
    {label: CRP, unit: mg/L, units: {mg/dL: 10, nmol/L: 0.105}, state: true, median: [0.35, 10], usual: [0, 600],
     possible: [0, 750], skewed: true, aliases: [c-reactive protein, c-reactive prot, newcrp, bl_crp],
     better: [hs, us, high sensitivity, high sensitive, highly sensitive, high sens, ultrasensitive, sensitive,
              cardiac, cardio, LBXHSCRP, 30522-7],
     nhanes: {LBXHSCRP: mg/L, LBXCRP: mg/dL}, ukb: {30710: mg/L}, loinc: {30522-7: ~, 1988-5: ~}}
  alp:
    {label: ALP, unit: U/L, units: {ukat/L: 60}, median: [30, 300], usual: [7, 3000], possible: [2, 20000],
     skewed: true, aliases: [alkaline phosphatase, alkaline phosphotase, alkaline phos, alk phos, alk phosphatase, alkp,
                             alkalische phosphatase],
     short: [ap], unlike: [bone, b alp, liver, intestinal, placental, leukocyte, "%"],
     nhanes: {LBXSAPSI: U/L, LBDSAPSI: U/L}, ukb: {30610: U/L}, loinc: {6768-6: ~}}
  ast:
    {label: AST, unit: U/L, units: {ukat/L: 60}, median: [8, 150], usual: [3, 5000], possible: [1, 50000],
     skewed: true,
     aliases: [sgot, asat, aspartate aminotransferase, aspartate transaminase, G1E_SGOT, 혈청지오티], short: [got],
     beside: [with p-5'-p, no addition of p-5'-p],
     nhanes: {LBXSASSI: U/L}, ukb: {30650: U/L}, loinc: {1920-8: ~, 30239-8: ~}}
  alt:
    {label: ALT, unit: U/L, units: {ukat/L: 60}, median: [6, 150], usual: [2, 5000], possible: [1, 50000],
     skewed: true,
     beside: [with p-5'-p, no addition of p-5'-p],
     aliases: [sgpt, gpt, alat, alanine aminotransferase, alanine transaminase, G1E_SGPT, SGOT_ALT, 혈청지피티,
               (혈청지오티)ALT],
     nhanes: {LBXSATSI: U/L}, ukb: {30620: U/L}, loinc: {1742-6: ~, 1743-4: ~, 1744-2: ~}}
  ggt:
    {label: GGT, unit: U/L, units: {ukat/L: 60}, median: [7, 200], usual: [2, 5000], possible: [0.5, 20000],
     skewed: true,
     aliases: [ggtp, gamma gt, gamma gtp, γ-gt, γ-gtp, gamma glutamyl transferase, gamma glutamyl transpeptidase,
               G1E_GGT, 감마지티피],
     nhanes: {LBXSGTSI: U/L}, ukb: {30730: U/L}, loinc: {2324-2: ~}}
  ldh:
    {label: LDH, unit: U/L, units: {ukat/L: 60}, median: [90, 260], usual: [4, 5000], possible: [3, 50000],
     skewed: true, aliases: [lactate dehydrogenase, lactic dehydrogenase], short: [ld],
     beside: [lactate to pyruvate reaction], unlike: ["%"],
     nhanes: {LBXSLDSI: U/L, LBDSLDSI: U/L}, loinc: {2532-0: ~, 14804-9: ~}}
  potassium:
    {label: Potassium, unit: mmol/L, units: {mEq/L: 1}, median: [3, 5.5], usual: [1.5, 10], possible: [0.8, 15],
     aliases: [k, kalium], nhanes: {LBXSKSI: mmol/L}, loinc: {2823-3: ~, 6298-4: ~}}
  chloride:
    {label: Chloride, unit: mmol/L, units: {mEq/L: 1}, median: [92, 112], usual: [60, 140], possible: [40, 200],
     aliases: [cl], nhanes: {LBXSCLSI: mmol/L}, loinc: {2075-0: ~, 2069-3: ~}}
  phosphate:
    {label: Phosphate, unit: mg/dL, units: {mmol/L: 3.097, mg/L: 0.1}, state: true, median: [2.3, 6],
     usual: [0.7, 15], possible: [0.1, 45], aliases: [phosphorus, phosphorous, phos, po4], short: [p, ip],
     beside: [inorganic, as], nhanes: {LBXSPH: mg/dL, LBDSPH: mg/dL, LBDSPHSI: mmol/L}, ukb: {30810: mmol/L},
     loinc: {2777-1: ~, 14879-1: mmol/L}}

  hemoglobin:
    {label: Haemoglobin, unit: g/dL, units: {g/L: 0.1, mmol/L: 1.611}, state: true, median: [10, 18], usual: [3, 25],
     possible: [1, 28], aliases: [haemoglobin, hämoglobin, hemoglobina, hb, hgb, HMG, G1E_HGB, 혈색소],
     unlike: [corpuscular, mean cell, fetal, hba2, hbf, hbs, hemoglobin s, plasma, pg, "%"],
     nhanes: {LBXHGB: g/dL}, ukb: {30020: g/dL}, loinc: {718-7: ~, 59260-0: mmol/L}}
  rbc:
    {label: Red cells, unit: 10^12/L, units: {10^6/uL: 1, 10^4/uL: 0.01}, median: [3, 6.5], usual: [1, 10],
     possible: [0.2, 13],
     aliases: [red blood cells, red blood cell, red cells, red cell, erythrocytes, erythrocyte], short: [rcc],
     unlike: [nucleated, folate, sedimentation, morphology, casts, "%", fL],
     nhanes: {LBXRBCSI: 10^6/uL}, ukb: {30010: 10^12/L}, loinc: {789-8: ~, 26453-1: ~}}
  mcv:
    {label: MCV, unit: fL, median: [70, 110], usual: [35, 160], possible: [30, 180],
     aliases: [mean corpuscular volume, mean cell volume, mean corpuscular vol, mean cell vol, mean red cell volume],
     beside: [entitic volume, entitic mean volume, red blood cells, rbc, erythrocyte],
     nhanes: {LBXMCVSI: fL}, ukb: {30040: fL}, loinc: {787-2: ~, 30428-7: ~}}
  rdw:
    {label: RDW, unit: "%", units: {fraction: 100}, median: [10, 20], usual: [8, 38], possible: [5, 50], skewed: true,
     aliases: [red cell distribution width, red cell dist width, red blood cell distribution width,
               rbc distribution width, erythrocyte distribution width, erythrocyte distwidth,
               red blood cell erythrocyte distribution width],
     beside: [cv, coefficient of variation, ratio, red blood cells], unlike: [sd, standard deviation, entitic volume, fL],
     bare: [0, 30], mistaken: RDW-SD in fL, nhanes: {LBXRDW: "%"}, ukb: {30070: "%"}, loinc: {788-0: ~, 30385-9: ~}}
  wbc:
    {label: White cells, unit: 10^9/L, units: {10^3/uL: 1, cells/uL: 0.001, 10^12/L: 1000, G/L: 1}, median: [3, 15],
     usual: [0.1, 600], possible: [0.01, 900], skewed: true,
     aliases: [white blood cells, white blood cell, white cells, white cell, white blood count, leukocytes, leukocyte,
               leucocytes, leucocyte, leukozyten, wcc],
     short: [tlc], unlike: [esterase, casts, "%"],
     nhanes: {LBXWBCSI: 10^3/uL}, ukb: {30000: 10^9/L}, loinc: {6690-2: ~, 26464-8: ~}}
  platelets:
    {label: Platelets, unit: 10^9/L, units: {10^3/uL: 1, 10^4/uL: 10, cells/uL: 0.001, G/L: 1}, median: [100, 450],
     usual: [2, 2500], possible: [0, 8000], skewed: true, aliases: [platelet, plt, plts, thrombocytes, thrombozyten],
     unlike: [volume, mean volume, entitic volume, distribution width, crit, large, giant, fL, "%"],
     nhanes: {LBXPLTSI: 10^3/uL}, ukb: {30080: 10^9/L}, loinc: {777-3: ~, 26515-7: ~}}

  lymphocyte_pct:
    {label: Lymphocytes, unit: "%", units: {fraction: 100}, median: [10, 55], usual: [1, 100], possible: [0, 100],
     aliases: [lymphocytes, lymphocyte, lymphs, lymph, lympho, lym, lymphozyten], short: [ly],
     unlike: [atypical, reactive, variant, abnormal, t lymphocytes, b lymphocytes, t cells, b cells, nk, cd3, cd4,
              cd8, node, nodes],
     count: lymphocyte_count, bare: [10, 100], mistaken: a count,
     nhanes: {LBXLYPCT: "%"}, ukb: {30180: "%"}, loinc: {736-9: ~, 737-7: ~, 26478-8: ~}}
  monocyte_pct:
    {label: Monocytes, unit: "%", units: {fraction: 100}, median: [2, 15], usual: [0, 100], possible: [0, 100],
     aliases: [monocytes, monocyte, monos, mono, monozyten, monopa], short: [mo, mon],
     count: monocyte_count, bare: [2, 100], mistaken: a count,
     nhanes: {LBXMOPCT: "%"}, ukb: {30190: "%"}, loinc: {5905-5: ~, 26485-3: ~}}
  neutrophil_pct:
    {label: Neutrophils, unit: "%", units: {fraction: 100}, median: [35, 85], usual: [0, 100], possible: [0, 100],
     aliases: [neutrophils, neutrophil, neutrophill, neuts, neut, neu], short: [ne], beside: [segmented],
     unlike: [band, bands], count: neutrophil_count, bare: [25, 100], mistaken: a count,
     nhanes: {LBXNEPCT: "%"}, ukb: {30200: "%"}, loinc: {770-8: ~, 26511-6: ~}}
  eosinophil_pct:
    {label: Eosinophils, unit: "%", units: {fraction: 100}, median: [0.5, 10], usual: [0, 100], possible: [0, 100],
     aliases: [eosinophils, eosinophil, eosinophill, eos, eosnpa], short: [eo],
     count: eosinophil_count, bare: [1, 30], mistaken: a count,
     nhanes: {LBXEOPCT: "%"}, ukb: {30210: "%"}, loinc: {713-8: ~, 26450-7: ~}}
  basophil_pct:
    {label: Basophils, unit: "%", units: {fraction: 100}, median: [0, 3], usual: [0, 100], possible: [0, 100],
     aliases: [basophils, basophil, basophill, basos, baso, basopa], short: [ba],
     count: basophil_count, bare: [0.2, 5], mistaken: a count,
     nhanes: {LBXBAPCT: "%"}, ukb: {30220: "%"}, loinc: {706-2: ~, 30180-4: ~}}
  lymphocyte_count:
    {label: Lymphocyte count, unit: 10^9/L, units: &counts {10^3/uL: 1, cells/uL: 0.001, G/L: 1}, median: [0.5, 5],
     usual: [0.05, 100], possible: [0, 900], skewed: true, short: [alc],
     nhanes: {LBDLYMNO: 10^3/uL}, ukb: {30120: 10^9/L}, loinc: {731-0: ~, 26474-7: ~}}
  monocyte_count:
    {label: Monocyte count, unit: 10^9/L, units: *counts, median: [0.1, 1.5], usual: [0, 20], possible: [0, 200],
     skewed: true, short: [amc], nhanes: {LBDMONO: 10^3/uL}, ukb: {30130: 10^9/L}, loinc: {742-7: ~, 26484-6: ~}}
  neutrophil_count:
    {label: Neutrophil count, unit: 10^9/L, units: *counts, median: [1.5, 12], usual: [0.05, 100], possible: [0, 500],
     skewed: true, short: [anc], nhanes: {LBDNENO: 10^3/uL}, ukb: {30140: 10^9/L}, loinc: {751-8: ~, 26499-4: ~}}
  eosinophil_count:
    {label: Eosinophil count, unit: 10^9/L, units: *counts, median: [0, 1], usual: [0, 15], possible: [0, 300],
     skewed: true, short: [aec], nhanes: {LBDEONO: 10^3/uL}, ukb: {30150: 10^9/L}, loinc: {711-2: ~, 26449-9: ~}}
  basophil_count:
    {label: Basophil count, unit: 10^9/L, units: *counts, median: [0, 0.2], usual: [0, 5], possible: [0, 100],
     skewed: true, nhanes: {LBDBANO: 10^3/uL}, ukb: {30160: 10^9/L}, loinc: {704-7: ~, 26444-0: ~}}

  hematocrit:
    {label: Haematocrit, unit: "%", units: {fraction: 100, L/L: 100}, median: [30, 53], usual: [10, 75], possible: [3, 90],
     aliases: [haematocrit, hct, packed cell volume], beside: [volume fraction], apart: true,
     nhanes: {LBXHCT: "%"}, ukb: {30030: "%"}, loinc: {4544-3: ~}}
  mch:
    {label: MCH, unit: pg, median: [22, 36], usual: [10, 60], possible: [5, 110], apart: true,
     aliases: [mean corpuscular hemoglobin, mean corpuscular haemoglobin, mean cell hemoglobin, mean cell haemoglobin],
     nhanes: {LBXMCHSI: pg}, ukb: {30050: pg}, loinc: {785-6: ~}}
  mchc:
    {label: MCHC, unit: g/dL, units: {g/L: 0.1, mmol/L: 1.611}, state: true, median: [30, 37], usual: [22, 45],
     possible: [12, 100], apart: true,
     aliases: [mean corpuscular hemoglobin concentration, mean corpuscular haemoglobin concentration,
               mean cell hemoglobin concentration, mean cell haemoglobin concentration,
               mean corpuscular hemoglobin conc, mean cell hemoglobin conc],
     nhanes: {LBXMC: g/dL, LBXMCHC: g/dL}, ukb: {30060: g/dL}, loinc: {786-4: ~}}
  mean_sphered_cell_volume:
    {label: Mean sphered cell volume, unit: fL, median: [70, 100], usual: [40, 160], possible: [30, 220], apart: true,
     aliases: [mscv], ukb: {30270: fL}}
  high_light_scatter_reticulocyte_pct:
    {label: High-light-scatter reticulocytes, unit: "%", median: [0.1, 1], usual: [0, 5], possible: [0, 100],
     skewed: true, ukb: {30290: "%"}}
  mpv:
    {label: Mean platelet volume, unit: fL, median: [6.5, 13], usual: [4, 18], possible: [2, 30], apart: true,
     aliases: [mean platelet volume, mean platelet thrombocyte volume],
     nhanes: {LBXMPSI: fL}, ukb: {30100: fL}, loinc: {32623-1: ~}}
  # Some analysers give it in fL, which is another measure.
  platelet_distribution_width:
    {label: Platelet distribution width, unit: "%", state: true, median: [15, 18], usual: [12, 22], possible: [5, 100],
     apart: true, aliases: [pdw], unlike: [fL, sd], ukb: {30110: "%"}}
  plateletcrit:
    {label: Plateletcrit, unit: "%", median: [0.12, 0.4], usual: [0.002, 2], possible: [0, 8], apart: true,
     ukb: {30090: "%"}}

  sodium:
    {label: Sodium, unit: mmol/L, units: {mEq/L: 1}, median: [130, 148], usual: [105, 175], possible: [90, 260],
     aliases: [natrium], short: [na], nhanes: {LBXSNASI: mmol/L}, loinc: {2951-2: ~}}
  bicarbonate:
    {label: Bicarbonate, unit: mmol/L, units: {mEq/L: 1}, median: [19, 31], usual: [8, 50], possible: [1, 80],
     aliases: [hco3], nhanes: {LBXSC3SI: mmol/L}, loinc: {1963-8: ~, 2028-9: ~}}
  calcium:
    {label: Calcium, unit: mg/dL, units: {mmol/L: 4.008}, state: true, median: [8, 10.6], usual: [5, 16],
     possible: [2, 30], short: [ca], unlike: [ionized, ionised, score, coronary],
     nhanes: {LBXSCA: mg/dL, LBDSCASI: mmol/L}, ukb: {30680: mmol/L}, loinc: {17861-6: ~}}
  total_protein:
    {label: Total protein, unit: g/dL, units: {g/L: 0.1}, state: true, median: [5.5, 8.5], usual: [3, 13],
     possible: [1, 20], aliases: [protein total], beside: [protein], nhanes: {LBXSTP: g/dL, LBDSTPSI: g/L},
     ukb: {30860: g/L}, loinc: {2885-2: ~}}
  globulin:
    {label: Globulin, unit: g/dL, units: {g/L: 0.1}, state: true, median: [2, 4.2], usual: [0.5, 9], possible: [0.1, 16],
     unlike: [alpha, beta, gamma, binding, albumin], nhanes: {LBXSGB: g/dL, LBDSGBSI: g/L}, loinc: {10834-0: ~}}
  cystatin_c:
    {label: Cystatin C, unit: mg/L, units: {mg/dL: 10}, median: [0.55, 2.5], usual: [0.2, 12], possible: [0.05, 25],
     skewed: true, aliases: [cystatin, cysc], nhanes: {SSCYST: mg/L}, ukb: {30720: mg/L}, loinc: {33863-2: ~}}
  nt_probnp:
    {label: NT-proBNP, unit: pg/mL, units: {ng/L: 1, pmol/L: 8.457}, state: true, median: [10, 3000], usual: [1, 70000],
     possible: [0, 500000], skewed: true, nhanes: {SSBNP: pg/mL}, loinc: {33762-6: ~}}
  apoa1:
    {label: Apolipoprotein A1, unit: g/L, units: {mg/dL: 0.01}, state: true, median: [1, 2], usual: [0.3, 3.5],
     possible: [0, 6], aliases: [apolipoprotein a1, apolipoprotein a i], ukb: {30630: g/L}, loinc: {1869-7: ~}}
  shbg:
    {label: SHBG, unit: nmol/L, median: [15, 130], usual: [2, 700], possible: [0.1, 2000], skewed: true, apart: true,
     aliases: [sex hormone binding globulin], nhanes: {LBXSHBG: nmol/L}, ukb: {30830: nmol/L}, loinc: {13967-5: ~}}
  iron:
    {label: Iron, unit: ug/dL, units: {umol/L: 5.585}, state: true, median: [45, 140], usual: [2, 500],
     possible: [0, 5000], unlike: [binding, saturation, "%"], nhanes: {LBXIRN: ug/dL, LBDIRNSI: umol/L},
     loinc: {2498-4: ~}}
  tibc:
    {label: Total iron-binding capacity, unit: ug/dL, units: {umol/L: 5.585}, state: true, median: [220, 480],
     usual: [60, 900], possible: [10, 2000], apart: true, aliases: [iron binding capacity],
     nhanes: {LBXTIB: ug/dL, LBDTIB: ug/dL, LBDTIBSI: umol/L}, loinc: {2500-7: ~}}
  transferrin_saturation:
    {label: Transferrin saturation, unit: "%", units: {fraction: 100}, median: [12, 45], usual: [0.5, 110],
     possible: [0, 250], apart: true, aliases: [tsat, iron saturation], nhanes: {LBXPCT: "%", LBDPCT: "%"},
     loinc: {2502-3: ~}}
  ferritin:
    {label: Ferritin, unit: ng/mL, units: {ug/L: 1}, median: [15, 500], usual: [1, 10000], possible: [0, 500000],
     skewed: true, nhanes: {LBXFER: ng/mL, LBDFERSI: ug/L}, loinc: {2276-4: ~}}
  folate:
    {label: Serum folate, unit: ng/mL, units: {nmol/L: 0.4414, ug/L: 1}, state: true, median: [3, 30], usual: [0.3, 200],
     possible: [0, 2000], skewed: true, unlike: [rbc, red cell, red blood cell, erythrocyte],
     nhanes: {LBXFOL: ng/mL, LBDFOLSI: nmol/L}, loinc: {2284-8: ~}}
  vitamin_b12:
    {label: Vitamin B12, unit: pg/mL, units: {pmol/L: 1.355, ng/L: 1}, state: true, median: [200, 900],
     usual: [30, 20000], possible: [5, 500000], skewed: true, apart: true, aliases: [b12, vit b12, cobalamin],
     unlike: [active], nhanes: {LBXB12: pg/mL, LBDB12SI: pmol/L}, loinc: {2132-9: ~}}
  vitamin_d:
    {label: Vitamin D (25-hydroxy), unit: ng/mL, units: {nmol/L: 0.4006, ug/L: 1}, state: true, median: [9, 45],
     usual: [1, 200], possible: [0, 2000], skewed: true, apart: true,
     aliases: [vit d, 25 hydroxyvitamin d, 25 oh d], beside: [25 oh, 25 hydroxy], unlike: [dihydroxy, pg/mL, pmol/L],
     nhanes: {LBXVIDMS: nmol/L, LBDVIDMS: nmol/L}, ukb: {30890: nmol/L}, loinc: {62292-8: ~}}

  urine_albumin:
    {label: Urine albumin, unit: mg/L, units: {mg/dL: 10, g/L: 1000}, state: true, median: [2, 300], usual: [0, 25000],
     possible: [0, 100000], skewed: true, apart: true,
     aliases: [urinary albumin, albumin urine, albumin in urine, ur albumin, microalbumin, microalbumin in urine],
     beside: &spot [urine, urinary, spot, random],
     nhanes: {URXUMA: mg/L, URXUMS: mg/L, URXUMASI: mg/L}, ukb: {30500: mg/L}, loinc: {14957-5: ~}}
  urine_creatinine:
    {label: Urine creatinine, unit: mg/dL, units: {umol/L: 0.011312217194570135, mmol/L: 11.312217194570135, g/L: 100},
     state: true, median: [40, 250], usual: [3, 900], possible: [0.5, 3000], skewed: true, apart: true,
     aliases: [urinary creatinine, creatinine urine, creatinine in urine, ur creatinine, ur creat], beside: *spot,
     nhanes: {URXUCR: mg/dL, URXCRS: umol/L, URXUCRSI: umol/L}, ukb: {30510: umol/L}, loinc: {2161-8: ~}}
  uacr:
    {label: Urine albumin/creatinine, unit: mg/g, units: {mg/mmol: 8.84, ug/mg: 1, g/mol: 8.84}, state: true,
     median: [3, 300], usual: [0, 25000], possible: [0, 100000], skewed: true, apart: true,
     aliases: [albumin creatinine ratio, albumin to creatinine ratio, alb creat ratio, urine albumin creatinine,
               urine albumin to creatinine, urinary albumin creatinine, urinary albumin to creatinine,
               microalbumin creatinine, microalbumin creat],
     short: [acr], beside: [urine, urinary, spot, random, ratio, mass ratio],
     nhanes: {URDACT: mg/g}, loinc: {9318-7: ~, 14959-1: ~}}
  cotinine:
    {label: Cotinine, unit: ng/mL, units: {ug/L: 1, nmol/L: 0.17622}, median: [0, 500], usual: [0, 2000],
     possible: [0, 10000], skewed: true, unlike: [hydroxy, hair], nhanes: {LBXCOT: ng/mL}}

  current_smoker:
    {label: Smokes now, same_as: smoking, aliases: [smoking, smoker, current smoking, smokes now],
     <<: &yes_or_no {unit: "", answers: {0: "No", 1: "Yes"}, median: [0, 1], usual: [0, 1], possible: [0, 1]}}
  former_smoker: {label: Used to smoke and has stopped, aliases: [ex smoker, past smoker], <<: *yes_or_no}
  health_rating:
    {label: Self-rated health, unit: "", answers: {1: Excellent or very good, 2: Good, 3: Fair, 4: Poor},
     median: [1, 4], usual: [1, 4], possible: [1, 4], same_as: self_rated_health, aliases: [self rated health]}
  has_hypertension: {label: High blood pressure, same_as: hypertension, aliases: [hypertension], <<: *yes_or_no}
  has_diabetes: {label: Diabetes, same_as: diabetes, aliases: [diabetes], <<: *yes_or_no}
  had_cancer: {label: Ever had cancer, same_as: cancer, aliases: [cancer], <<: *yes_or_no}
  had_stroke: {label: Ever had a stroke, same_as: stroke, aliases: [stroke], <<: *yes_or_no}
  has_heart_failure: {label: Heart failure, aliases: [heart failure], <<: *yes_or_no}
  has_heart_disease: {label: Coronary disease or heart attack, aliases: [heart disease], <<: *yes_or_no}
  has_lung_disease: {label: "Emphysema, chronic bronchitis or COPD", aliases: [lung disease], <<: *yes_or_no}
  has_liver_disease: {label: Liver disease, aliases: [liver disease], <<: *yes_or_no}
  hospital_stay: {label: Overnight in hospital in the past year, <<: *yes_or_no}
  walking_aid: {label: Needs an aid to walk, <<: *yes_or_no}
  limited_work: {label: Health prevents work, <<: *yes_or_no}
  memory_problems: {label: Limited by poor memory or confusion, <<: *yes_or_no}
  health_change:
    {label: Health against a year ago, unit: "", answers: {1: Better, 2: Worse, 3: About the same},
     median: [1, 3], usual: [1, 3], possible: [1, 3], nhanes: {HUQ020: ~}}
  care_visits_code:
    {label: Times seen for health care in the past year, unit: "", median: [0, 5], usual: [0, 5], possible: [0, 5],
     answers: {0: Never, 1: Once, 2: 2-3 times, 3: 4-9 times, 4: 10-12 times, 5: Over 12 times}, nhanes: {HUQ050: ~}}
  # docs/methods.md lists them.
  linage2_conditions:
    {label: Number of LinAge2's conditions, unit: of 22, median: [0, 12], usual: [0, 22], possible: [0, 22]}

# A study cannot give these names to its own markers. Never add one: any other name yields to the study's meaning.
reserved:
  [bmi, height, weight, waist, sbp, dbp, pulse, fev1, glucose, fasting_glucose, hba1c,
   total_cholesterol, hdl, ldl, triglycerides, albumin, creatinine, bun, uric_acid, bilirubin, crp, alp,
   ast, alt, ggt, ldh, potassium, chloride, phosphate, hemoglobin, rbc, mcv, rdw,
   wbc, platelets, lymphocyte_pct, monocyte_pct, neutrophil_pct, eosinophil_pct, basophil_pct]

# What else is found by its header.
person:
  age:
    {aliases: [trueage, r1agey, age when attended assessment centre],
     beside: [chronological, calendar, patient, participant, subject, visit, exam, examination, recruitment, screening,
              assessment, test, blood draw, draw, collection, sample, sampling],
     nhanes: {RIDAGEYR: years}, ukb: {21022: years, 21003: years}, loinc: {30525-0: ~, 21612-7: ~}}
  sex:
    {aliases: [gender, ragender, SEX_TYPE, 성별, 성별코드],
     beside: [patient, participant, subject, biological, assigned, birth], nhanes: {RIAGENDR: ~}, ukb: {31: ~},
     loinc: {46098-0: ~, 76689-9: ~}}
  birth_date:
    {aliases: [date of birth, date birth, dob, birthday, birth dt, birth datetime, brthdtc],
     beside: [patient, participant, subject, yyyy, mm, dd], loinc: {21112-8: ~}}
  test_date:
    {aliases: [date, datetime, lbdtc], beside: [visit, exam, examination, assessment, encounter, observation, result, time, yyyy, mm, dd],
     better: [test date, test, lab, blood, collection, collected, sample, sampling, specimen, draw, drawn]}

words:
  # Harmless beside any name; the next are so beside a marker's, since 'blood age' is not age.
  joining: [in, of, by, or, at, x, loinc, instance 0, participant, calculated]
  harmless:
    [serum, plasma, blood, whole blood, venous, ser, plas, bld, serpl, s, p, b, fs, fb, total, tot, level, levels, value,
     result, concentration, conc, lab, labs, test, measured, measurement, calc, calculation, automated, auto, manual,
     assay, method, quantitative, quant, qn, fasting, fasted, count, cnt, lvl, chem, cbc, fbc, cmp, bmp, si, mass/volume,
     moles/volume, enzymatic activity/volume, number/volume, mcnc, scnc, ccnc, nfr]
  fasting: [fasting, fasted]
  blood: [serum, plasma, blood]
  not_fasting: [random, non fasting, not fasting, casual]
  count: [count, cnt, absolute, abs, number, num, "no", number/volume]
  percentage: [relative, rel, /100 leukocytes, /100 wbc]
  differential: [differential, leukocytes, wbc]
  # Another specimen, or another kind of result. No statement makes such a column a marker.
  other:
    [urine, urinary, ur creat, ur creatinine, ur albumin, ur glucose, urin, urinalysis, uacr, acr, csf, cerebrospinal, spinal, fluid, pleural, peritoneal, ascites,
     ascitic, synovial, dialysate, saliva, salivary, stool, fecal, faecal, sweat, sputum, semen, marrow, cord, dipstick,
     test strip, presence, 24 h, 24 hr, 24 hour, clearance, clear, egfr, gfr, glomerular, excretion, ratio, non,
     kinase, isoenzyme, isoenzymes, antibody, free, predicted, pred, percentile, zscore, intake, dietary, vitamin,
     microalbumin, prealbumin, mch, mchc, mpv, pdw, nrbc, dbil, ibil, crcl, nlr,
     mL/min, mg/g, mg/mmol, g/mol, mg/24h, g/24h, mmol/24h, mg/day, g/day, mmol/day, /hpf, /lpf,
     URXUMA, URXUMS, URXUMASI, URXUCR, URXCRS, URXUCRSI, URDACT, LBXGLT, LBDGLTSI, LBXBAP, LBXMC, LBXMCHSI, LBXMPSI,
     2161-8, 14957-5, 9318-7, 2164-2, 2350-7, 21000-5, 1968-7, 43396-1, 20436-2]
  # About a result, and not the result.
  aside:
    [unit, units, uom, flag, flags, comment, comments, note, notes, code, range, reference, ref, normal, abnormal,
     status, category, cat, group, quartile, tertile, quintile, missing, imputed, qc, lod, id, reason, reportability,
     aliquot, medication, meds, treatment, diff, change, complete, years]

# Other spellings of units. Letter case, spaces, ^ and *, µ or mc for u, and mm3 for uL are understood already.
spellings:
  "%": [percent, percentage, pct, perc, per cent, "% NGSP", "% DCCT", "% of total Hgb", "% of total Hb"]
  fraction: [proportion]
  g/dL: [g%, gm%, gm/dL, gms/dL, gms%, g/100mL, grams/decilitre, grams/dL]
  g/L: [gm/L]
  mg/dL: [mg%, mgs/dL, mg/100mL]
  mg/L: [ug/mL]
  mmol/L: [mmol]
  umol/L: [umol]
  mmol/mol: [mmol/mol Hb]
  U/L: [IU/L, IE/L, UI/L, E/L, units/L, unit/L, mU/mL, mIU/mL]
  10^3/uL: [1000/uL, K/uL, thousand/uL, thousands/uL, thous/uL, thou/uL, th/uL, 10^6/mL]
  10^6/uL: [M/uL, million/uL, millions/uL, mill/uL, mil/uL, mio/uL]
  10^9/L: [/nL, E9/L, Gpt/L, giga/L, billion/L]
  10^12/L: [/pL, E12/L, T/L, Tpt/L, tera/L]
  cells/uL: [10^6/L]
  fL: [um3, femtoliters, femtolitres, cu um]
  pg: [picograms]
  mmHg: [torr]
  /min: [beats/min, beats/minute, 1/min]
  cm: [centimeters, centimetres]
  m: [meters, metres]
  in: [inch, inches, in_i]
  kg: [kgs, kilograms]
  lb: [lbs, pounds, lb_av]
  L: [liters, litres]
  years: [a, "y", yr, yrs, year]
  months: [month]
  weeks: [week, wk]
  days: [day]

# Units that no marker is converted from. A header that has one must not be taken to have none.
unconverted: [ng/dL, mg/mL, nkat/L, U/mL, kU/L, lakh/uL, ft, feet, stone, oz, npx]
