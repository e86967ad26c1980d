# The marker dictionary.
#   unit      the unit that cohorts are converted to (US conventional, with CRP in mg/L)
#   units     other units: value * factor, or value * factor + offset, is in `unit`
#   state     true where laboratories differ, so that the unit must be stated
#   median    where the median of a group of adults can lie
#   possible  where one living person's value can lie
#   skewed    curves and comparisons take its logarithm
#   aliases   other headers that mean this marker
bmi: {label: BMI, unit: kg/m2, median: [15, 60], possible: [8, 150], skewed: true, aliases: [body mass index]}
height: {label: Height, unit: cm, units: {m: 100, in: 2.54}, median: [130, 200], possible: [90, 250]}
weight: {label: Weight, unit: kg, units: {lb: 0.45359237}, state: true, median: [35, 130], possible: [20, 400]}
waist:
  {label: Waist, unit: cm, units: {in: 2.54, m: 100, mm: 0.1}, median: [55, 150], possible: [48, 220],
   aliases: [waist circumference, wst]}
sbp:
  {label: Systolic pressure, unit: mmHg, units: {kPa: 7.50062}, median: [90, 190], possible: [50, 300],
   aliases: [sysbp, systolic, systolic bp, systolic blood pressure]}
dbp:
  {label: Diastolic pressure, unit: mmHg, units: {kPa: 7.50062}, median: [45, 115], possible: [20, 180],
   aliases: [diabp, diastolic, diastolic bp, diastolic blood pressure]}
pulse: {label: Pulse, unit: /min, units: {bpm: 1}, median: [50, 110], possible: [25, 230], aliases: [heart rate, pulse rate]}
fev1: {label: FEV1, unit: L, units: {mL: 0.001}, median: [0.7, 5], possible: [0.1, 9]}

glucose:
  {label: Glucose, unit: mg/dL, units: {mmol/L: 18.016, g/L: 100}, state: true, median: [55, 280],
   possible: [30, 1000], skewed: true, aliases: [glu, serum glucose, random glucose]}
fasting_glucose:
  {label: Fasting glucose, unit: mg/dL, units: {mmol/L: 18.016, g/L: 100}, state: true, median: [55, 280],
   possible: [30, 1000], skewed: true, aliases: [fbs, fpg, fasting blood sugar]}
hba1c:
  {label: HbA1c, unit: "%", units: {mmol/mol: [0.09148, 2.152]}, state: true, median: [4, 12], possible: [3.3, 20],
   skewed: true, aliases: [a1c, glycated haemoglobin]}
total_cholesterol:
  {label: Total cholesterol, unit: mg/dL, units: {mmol/L: 38.67, g/L: 100}, state: true, median: [100, 350],
   possible: [40, 1200], aliases: [cholesterol, totchol, tc]}
hdl:
  {label: HDL cholesterol, unit: mg/dL, units: {mmol/L: 38.67, g/L: 100}, state: true, median: [25, 100],
   possible: [5, 250], skewed: true, aliases: [hdlc, hdl cholesterol]}
ldl:
  {label: LDL cholesterol, unit: mg/dL, units: {mmol/L: 38.67, g/L: 100}, state: true, median: [40, 250],
   possible: [9, 800], aliases: [ldlc, ldl cholesterol]}
triglycerides:
  {label: Triglycerides, unit: mg/dL, units: {mmol/L: 88.57, g/L: 100}, state: true, median: [40, 500],
   possible: [10, 4500], skewed: true, aliases: [tg, trig, triglyceride]}

albumin:
  {label: Albumin, unit: g/dL, units: {g/L: 0.1}, state: true, median: [2.2, 5.5], possible: [1, 7],
   aliases: [alb, serum albumin]}
creatinine:
  {label: Creatinine, unit: mg/dL, units: {umol/L: 0.011312217194570135, mmol/L: 11.312217194570135}, state: true,
   median: [0.3, 12], possible: [0.1, 25], skewed: true, aliases: [creat, crea, serum creatinine]}
bun:
  {label: Urea nitrogen, unit: mg/dL, units: {mmol/L: 2.801}, state: true, median: [7.5, 30], possible: [1, 250],
   skewed: true, aliases: [blood urea nitrogen]}
uric_acid:
  {label: Uric acid, unit: mg/dL, units: {umol/L: 0.016812, mmol/L: 16.812}, state: true, median: [2.5, 11],
   possible: [0.7, 25], aliases: [urate]}
bilirubin:
  {label: Bilirubin, unit: mg/dL, units: {umol/L: 0.058467}, state: true, median: [0.2, 3], possible: [0.05, 40],
   skewed: true, aliases: [total bilirubin]}
crp:
  {label: CRP, unit: mg/L, units: {mg/dL: 10, nmol/L: 0.105}, state: true, median: [0.35, 10], possible: [0, 600],
   skewed: true, aliases: [hscrp, c-reactive protein]}
alp:
  {label: ALP, unit: U/L, units: {ukat/L: 60}, median: [30, 300], possible: [7, 3000], skewed: true,
   aliases: [alkaline phosphatase]}
ast: {label: AST, unit: U/L, units: {ukat/L: 60}, median: [8, 150], possible: [3, 5000], skewed: true, aliases: [sgot]}
alt: {label: ALT, unit: U/L, units: {ukat/L: 60}, median: [6, 150], possible: [2, 5000], skewed: true, aliases: [sgpt]}
ggt:
  {label: GGT, unit: U/L, units: {ukat/L: 60}, median: [7, 200], possible: [2, 5000], skewed: true,
   aliases: [ggtp, gamma gt, gamma gtp]}
ldh:
  {label: LDH, unit: U/L, units: {ukat/L: 60}, median: [90, 260], possible: [4, 5000], skewed: true,
   aliases: [lactate dehydrogenase]}
potassium: {label: Potassium, unit: mmol/L, units: {mEq/L: 1}, median: [3, 5.5], possible: [1.5, 10]}
chloride: {label: Chloride, unit: mmol/L, units: {mEq/L: 1}, median: [92, 112], possible: [60, 140]}
phosphate:
  {label: Phosphate, unit: mg/dL, units: {mmol/L: 3.097}, state: true, median: [2.3, 6], possible: [0.7, 15],
   aliases: [phosphorus]}

hemoglobin:
  {label: Haemoglobin, unit: g/dL, units: {g/L: 0.1, mmol/L: 1.611}, state: true, median: [10, 18], possible: [3, 25],
   aliases: [haemoglobin, hb, hgb]}
rbc:
  {label: Red cells, unit: 10^12/L, units: {10^6/uL: 1, 10^4/uL: 0.01}, median: [3, 6.5], possible: [1, 10],
   aliases: [red blood cells]}
mcv: {label: MCV, unit: fL, median: [70, 110], possible: [35, 160], aliases: [mean corpuscular volume]}
rdw:
  {label: RDW, unit: "%", units: {fraction: 100}, median: [10, 20], possible: [8, 38], skewed: true,
   aliases: [rdw cv, red cell distribution width]}
wbc:
  {label: White cells, unit: 10^9/L, units: {10^3/uL: 1, cells/uL: 0.001, 10^12/L: 1000}, median: [3, 15],
   possible: [0.1, 600], skewed: true, aliases: [white blood cells, white cell count, leukocytes]}
platelets:
  {label: Platelets, unit: 10^9/L, units: {10^3/uL: 1, 10^4/uL: 10, cells/uL: 0.001}, median: [100, 450],
   possible: [2, 2500], skewed: true, aliases: [plt]}
lymphocyte_pct:
  {label: Lymphocytes, unit: "%", units: {fraction: 100}, median: [10, 55], possible: [1, 100],
   aliases: [lymph, lymph %, lymphocyte, lymphocytes, lymphocytes %, lymphocyte percent, lymphocyte percentage]}
monocyte_pct: {label: Monocytes, unit: "%", units: {fraction: 100}, median: [2, 15], possible: [0, 100]}
neutrophil_pct: {label: Neutrophils, unit: "%", units: {fraction: 100}, median: [35, 85], possible: [0, 100]}
eosinophil_pct: {label: Eosinophils, unit: "%", units: {fraction: 100}, median: [0.5, 10], possible: [0, 100]}
basophil_pct: {label: Basophils, unit: "%", units: {fraction: 100}, median: [0, 3], possible: [0, 100]}
